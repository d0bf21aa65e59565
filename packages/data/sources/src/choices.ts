import { InputError } from "@crosstrain/core";
import { decodeCell } from "@crosstrain/files";
import { type Cells, firstFilled, isBlank, textOf } from "./cells.ts";
import type { Columns } from "./layout.ts";

export const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

export interface Choices {
  texts: string[];
  /** The file's own, where it has any. */
  labels?: string[];
}

const indexOf = (label: string): number => (/^\d+(?:\.0)?$/.test(label) ? Number(label) : -1);

/** The ways in which a label may stand for a choice. The first that holds for every row of a source is taken. */
export const CHOICE_READINGS = {
  "own label": (label, { labels }) => labels?.indexOf(label) ?? -1,
  letter: (label) => LETTERS.indexOf(/^\(?([a-z])[).]?$/i.exec(label)?.[1]!.toUpperCase() ?? "?"),
  text: (label, { texts }) => texts.findIndex((text) => text.trim() === label),
  "index from 0": indexOf,
  "index from 1": (label) => indexOf(label) - 1,
} satisfies Record<string, (label: string, choices: Choices) => number>;
export type ChoiceReading = keyof typeof CHOICE_READINGS;

const LETTERED = /^\(?([A-Z])[).:]\s*/;

export function choicesOf(cells: Cells, { choices, labels, isSpread }: Columns): Choices | undefined {
  const column = firstFilled(cells, choices);
  if (column === undefined) return undefined;
  const list = isSpread ? choices.map((name) => cells.get(name)) : decodeCell(cells.get(column));
  if (!Array.isArray(list))
    throw new InputError(
      `${column} must be a list of choices. If it is text, put it in a \`prompt\` template.`,
    );
  const texts = list.map(textOf);
  while (texts.length > 0 && isBlank(texts.at(-1)!)) texts.pop();
  if (texts.length === 0) return undefined;
  if (texts.length > LETTERS.length)
    throw new InputError(`${column} has more than ${LETTERS.length} choices.`);
  // AQuA writes `A)21`.
  const isLettered = texts.every((text, index) => LETTERED.exec(text)?.[1] === LETTERS[index]);
  const own = labels === undefined ? undefined : decodeCell(cells.get(labels));
  return {
    texts: isLettered ? texts.map((text) => text.replace(LETTERED, "")) : texts,
    labels: Array.isArray(own) ? own.map(textOf) : undefined,
  };
}

/** Whether a question lists them already. */
export function listsChoices(question: string, { texts }: Choices): boolean {
  const letters = new Set(Array.from(question.matchAll(/\b([A-Z])[).:]/g), ([, letter]) => letter));
  return texts.every((text, index) => letters.has(LETTERS[index]) && question.includes(text));
}

export const listOfChoices = ({ texts }: Choices): string =>
  texts.map((text, index) => `${LETTERS[index]}. ${text}`).join("\n");
