/** One row of a file, read as far as it can be without seeing the others. */
import { InputError, namesTotal, quote } from "@crosstrain/core";
import { decodeCell, exactJson, type FileRecord, flatten } from "@crosstrain/files";
import { type Cells, firstFilled, firstText, isBlank, textOf } from "./cells.ts";
import { type Choices, choicesOf, listOfChoices, listsChoices } from "./choices.ts";
import { messagesIn, splitAtReply } from "./conversation.ts";
import { type Columns, fillTemplate, type Layout } from "./layout.ts";
import type { FileSource } from "./source-schema.ts";
import type { Message } from "./source.ts";

export interface ReadRow {
  prompt: Message[];
  /** From the conversation, or from a column for replies. */
  reply: string;
  /** From a column for answers. It may be a whole worked solution, or stand for a choice. */
  label?: string;
  choices?: Choices;
  /** The columns that might be part of the question, and whose value the prompt does not hold. */
  unread: [column: string, value: string][];
}

export interface Reading {
  name: string;
  source: FileSource;
  layout: Layout;
}

/** A shorter value, such as `6`, is part of many a text by chance. */
const MIN_REPEAT = 12;

/** The cue with which a prompt that was rendered with its reply leads into that. */
const REPLY_CUE = /(?:^|\n)(?:####|(?:#+ )?(?:a|answer|response|assistant|output):)\s*$/i;

/** The conversation, and the texts of the columns that go into the user's turn. */
function questionOf(cells: Cells, columns: Columns): { messages: Message[]; parts: string[] } {
  let messages: Message[] | undefined;
  const parts: string[] = [];
  for (const column of [...columns.question, ...columns.messages]) {
    const cell = cells.get(column);
    const found = messagesIn(cell, column);
    if (found) messages ??= found;
    // A `dialogue` to summarise is text.
    else if (columns.messages.includes(column) && Array.isArray(cell) && cell.length > 0)
      throw new InputError(`${column} must be a list of {role, content} or of {from, value}.`);
    else parts.push(textOf(cell));
  }
  return { messages: messages ?? [], parts };
}

function templated(cells: Cells, columns: Columns, { name, source }: Reading): string {
  return fillTemplate(source.prompt!, (placeholder) => {
    const column = columns.placeholders.get(placeholder);
    if (column === undefined) return name;
    if (columns.reply.includes(column) || columns.answer.includes(column))
      throw new InputError(
        `The \`prompt\` template holds ${quote(column)}, which is the answer. Take it out.`,
      );
    return textOf(cells.get(column));
  });
}

/** Takes the reply out of the conversation, or from its own column. */
function partAtReply(
  asked: Message[],
  cells: Cells,
  columns: Columns,
  needsReply: boolean,
): Pick<ReadRow, "prompt" | "reply"> {
  const column = firstFilled(cells, columns.reply) ?? "";
  const turns = column ? messagesIn(cells.get(column), column) : undefined;
  // A preference pair's `chosen` may repeat the whole conversation.
  if (turns) return splitAtReply(turns[0]!.role === "assistant" ? [...asked, ...turns] : turns);
  const written = column ? textOf(cells.get(column)) : "";
  // A log may end on a turn that nobody answered.
  const answered = asked.findLastIndex(({ role }) => role === "assistant") + 1;
  const { prompt, reply } = splitAtReply(
    needsReply && !written && answered ? asked.slice(0, answered) : asked,
  );
  if (written.includes(reply)) return { prompt, reply: written };
  // In TRL's layout a `completion` carries on from a turn that the prompt has begun.
  return { prompt, reply: column === "completion" ? reply + written : reply };
}

function labelIn(cells: Cells, column: string): string {
  const cell = cells.get(column);
  // SQuAD lists the answers of several annotators.
  const list = /^answers/i.test(column) ? decodeCell(cell) : undefined;
  if (Array.isArray(list)) return textOf(list[0]);
  return typeof cell === "object" ? exactJson(cell) : textOf(cell);
}

/** Leaves out a column that is the whole row again, as Alpaca's `text` is, and cuts a reply off the end of any other. */
function withoutReply(
  parts: readonly string[],
  asked: readonly string[],
  replies: readonly string[],
): string[] {
  return parts.flatMap((part) => {
    if (part === "") return [];
    const others = asked.filter((other) => other !== part && !isBlank(other) && part.includes(other.trim()));
    for (const reply of replies) {
      const at = part.lastIndexOf(reply);
      if (at < 0) continue;
      const before = part.slice(0, at);
      const isAtEnd = /^(?:\s|<[^<>]{1,20}>)*$/.test(part.slice(at + reply.length));
      if ((isAtEnd || reply.length >= MIN_REPEAT) && others.some((other) => before.includes(other.trim())))
        return [];
      if (isAtEnd && REPLY_CUE.test(before.slice(-40))) return [before.trimEnd()];
    }
    return [part];
  });
}

/** Adds to the user's last turn whichever parts the conversation does not hold yet. */
function withParts(prompt: Message[], parts: readonly string[], minRepeat: number): Message[] {
  const holds = (whole: string, part: string): boolean =>
    whole === part || (part.trim().length >= minRepeat && whole.includes(part.trim()));
  const fresh = parts.filter(
    (part, index) =>
      !isBlank(part) &&
      !prompt.some(({ content }) => holds(content, part)) &&
      !parts.some((other, at) => (other.trim() === part.trim() ? at < index : holds(other, part))),
  );
  if (fresh.length === 0) return prompt;
  const isOpen = prompt.at(-1)?.role === "user";
  const content = [...(isOpen ? [prompt.at(-1)!.content] : []), ...fresh].join("\n\n");
  return [...(isOpen ? prompt.slice(0, -1) : prompt), { role: "user", content }];
}

function withSystem(prompt: Message[], system: string): Message[] {
  const isThere = ({ role, content }: Message): boolean =>
    (role === "system" || system.length >= MIN_REPEAT) && content.includes(system);
  if (system === "" || prompt.some(isThere)) return prompt;
  const [first, ...rest] = prompt;
  return first!.role === "system"
    ? [{ role: "system", content: `${system}\n\n${first!.content}` }, ...rest]
    : [{ role: "system", content: system }, ...prompt];
}

/** Throws `InputError` with the cause. The caller adds the place. */
export function readRow({ value, isTable }: FileRecord, reading: Reading): ReadRow {
  const { source, layout } = reading;
  const cells = flatten(value);
  const columns = layout.columnsIn([...cells.keys()]);
  if (columns.isPlainText) return { prompt: [], reply: firstText(cells, columns.text), unread: [] };
  if (isTable && source.prompt === undefined && namesTotal(firstText(cells, cells.keys())))
    throw new InputError("this row is a spreadsheet's total, and no prompt. Remove it.");

  const { messages, parts } = questionOf(cells, columns);
  const text = firstText(cells, columns.text);
  let answer = firstFilled(cells, columns.answer);
  const needsReply = answer === undefined && source.reward === undefined;
  const { prompt: conversation, reply } = partAtReply(messages, cells, columns, needsReply);
  const choices = choicesOf(cells, columns);
  // Beside a reply that does not give it, a `label` is a rating, and a `target` a part of the question.
  const isOther =
    reply !== "" &&
    !choices &&
    columns.doubtful.includes(answer!) &&
    !reply.includes(labelIn(cells, answer!));
  if (isOther) answer = undefined;
  const label = answer === undefined ? undefined : labelIn(cells, answer);

  const replies = [reply.trim(), label?.trim() ?? ""].filter(Boolean);
  const asked = withoutReply(
    [text, ...parts],
    [...conversation.map(({ content }) => content), ...parts],
    replies,
  );
  if (source.prompt !== undefined) asked.push(templated(cells, columns, reading));
  // A reward's own columns often repeat a short part of the prompt.
  let prompt = withParts(conversation, asked, source.reward === undefined ? MIN_REPEAT : 3);
  if (prompt.every(({ role, content }) => role === "system" || isBlank(content))) {
    const [column = "the prompt"] = [...columns.messages, ...columns.question, ...columns.text];
    throw new InputError(
      `${column} ${messages.length > 0 ? "has no user's turn before the reply" : "is empty"}.`,
    );
  }
  if (choices && !prompt.some(({ content }) => listsChoices(content, choices)))
    prompt = withParts(prompt, [listOfChoices(choices)], Infinity);
  prompt = withSystem(prompt, firstText(cells, columns.system));

  const read = [answer, firstFilled(cells, columns.reply)];
  const unread = [...columns.unknown, ...columns.doubtful]
    .map((column): [string, string] => [column, textOf(cells.get(column)).trim()])
    .filter(
      ([column, cell]) => !read.includes(column) && !prompt.some(({ content }) => content.includes(cell)),
    );
  return { prompt, reply, label, choices, unread };
}
