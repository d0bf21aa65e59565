/** Which scorer a source's answers call for. One row cannot tell, so all are seen first. */
import { InputError, parseNumeral, quote } from "@crosstrain/core";
import { finalAnswerOf } from "@crosstrain/importers";
import { CHOICE_READINGS, type ChoiceReading, LETTERS } from "./choices.ts";
import type { ReadRow } from "./read-row.ts";
import type { FileSource, ScorerName } from "./source-schema.ts";

/** The share of rows that must have a checkable answer. Real sets of worked solutions have a few that mark none. */
const MIN_ANSWERED = 0.9;
const MAX_ANSWER_LENGTH = 200;

/** An answer to a question that lists its own choices. */
const CHOICE = /^\(?([A-Za-z]|\d\d?)(?:[).:](?:\s|$)|$)/;

type Kind = Exclude<ScorerName, "none">;

interface Candidate {
  text: string;
  /** A final answer within a longer text, a column for answers, or a whole reply. */
  from: "mark" | "label" | "reply";
  isBoxed: boolean;
}

function candidateOf({ label, reply }: ReadRow): Candidate {
  const whole = label ?? reply;
  const marked = finalAnswerOf(whole);
  const from = marked !== undefined ? "mark" : label !== undefined ? "label" : "reply";
  return {
    text: (marked ?? whole).trim(),
    from,
    isBoxed: whole.includes("\\boxed") || reply.includes("\\boxed"),
  };
}

/** A number as the scorer reads it: with plain digits and sign, and no currency or final full stop. */
function numberIn(text: string): string | undefined {
  if (/^-?\d{1,15}$/.test(text)) return text;
  const plain = text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/^[−–]/, "-")
    .replace(/^(-?)\\?[$€£]/, "$1")
    .replace(/(\d)\.$/, "$1");
  return parseNumeral(plain) === undefined ? undefined : plain;
}

/** Words such as `one` are text, and with a leading zero digits are a code, in which `007` is not `7`. */
const isNumber = (text: string): boolean => /^-?(?!0\d)[\d.]/.test(numberIn(text) ?? "");

/** Undefined for free-form text, which has many right wordings. */
function kindOf({ text, from, isBoxed }: Candidate): Kind | undefined {
  if (text === "" || text.length > MAX_ANSWER_LENGTH || text.includes("\n")) return undefined;
  // A ground truth in JSON is data for some other verifier.
  if (from === "label" && /^\{\s*["']/.test(text)) return undefined;
  if (isNumber(text)) return "number";
  if (
    from !== "reply" &&
    (isBoxed ? !/^[\p{L} ]+$/u.test(text) : /\\(?:[dt]?frac|sqrt|pi|infty)|\^[{\d]/.test(text))
  )
    return "math";
  if (from === "mark") return "exact";
  const words = text.split(/\s+/).length;
  const isSentence =
    /[。！？，]/.test(text) || (/\p{L}[.!?]$/u.test(text) && (words > 1 || from === "reply"));
  const isUnspaced = text.length > 12 && /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/u.test(text);
  const isSymbols = !/\p{L}{2}/u.test(text);
  return !isSentence && !isUnspaced && (isSymbols || words <= (from === "label" ? 6 : 3))
    ? "exact"
    : undefined;
}

export interface AnswerRule {
  scorer: ScorerName;
  choices?: ChoiceReading;
}

export class AnswerSurvey {
  private readonly asked: ScorerName | undefined;
  private readonly counts = { exact: 0, number: 0, choice: 0, math: 0 };
  private readonly hasReward: boolean;
  /** A column that the user calls the answer is checkable, however long it is. */
  private readonly hasNamedAnswer: boolean;
  private rows = 0;
  private firstText: string | undefined;
  private readings = Object.keys(CHOICE_READINGS) as ChoiceReading[];

  constructor({ scorer, reward, columns }: FileSource) {
    this.asked = reward ? undefined : scorer;
    this.hasReward = reward !== undefined;
    this.hasNamedAnswer = columns?.answer !== undefined;
  }

  add(row: ReadRow, place: () => string): void {
    this.rows++;
    if (row.prompt.length === 0) return;
    const { choices, label } = row;
    if (choices && label !== undefined) {
      this.counts.choice++;
      this.readings = this.readings.filter((reading) => {
        const index = CHOICE_READINGS[reading](label.trim(), choices);
        return index >= 0 && index < choices.texts.length;
      });
      // A user's reward reads its answers in its own way.
      if (this.readings.length > 0 || this.hasReward) return;
      throw new InputError(
        `the answer ${quote(label)} names none of the ${choices.texts.length} choices. Give a letter, an index or a choice's text, in the same way in every row.`,
      );
    }
    if (this.asked === "none") return;
    const candidate = candidateOf(row);
    if (this.asked === "number" && candidate.from === "label" && numberIn(candidate.text) === undefined)
      throw new InputError(
        `the answer ${quote(candidate.text)} is no number. Correct it, or choose another \`scorer\`.`,
      );
    const isListed =
      /^\(?[A-J]\)?$/.test(candidate.text) && /\bA[).:]\s[^]*\bB[).:]\s/.test(row.prompt.at(-1)!.content);
    const isNamed = this.hasNamedAnswer && label !== undefined;
    const kind = isListed ? "choice" : (kindOf(candidate) ?? (isNamed ? "exact" : undefined));
    if (kind) this.counts[kind]++;
    if (kind === "exact") this.firstText ??= `${place()}: the answer ${quote(candidate.text)}`;
  }

  private inferred(): ScorerName {
    const { exact, number, choice, math } = this.counts;
    if (exact + number + choice + math < MIN_ANSWERED * this.rows) return "none";
    if (choice > 0 && exact + number + math === 0) return "choice";
    if (math > 0 && math + number >= exact + choice) return "math";
    return exact + choice + math === 0 ? "number" : "exact";
  }

  /** A stray `n/a` or `2,5` among numbers changes how all of them are scored. */
  doubt(): string | undefined {
    const { number, exact } = this.counts;
    if (
      this.asked ||
      this.hasReward ||
      this.inferred() !== "exact" ||
      number === 0 ||
      number < exact / 2 ||
      !this.firstText
    )
      return undefined;
    return `${this.firstText} is no number, though ${number} others are. All are compared as exact text, unless you correct it or choose a \`scorer\`.`;
  }

  rule(): AnswerRule {
    return {
      scorer: this.asked ?? this.inferred(),
      choices: this.counts.choice > 0 ? this.readings[0] : undefined,
    };
  }
}

/** A row with no reply teaches its label. */
export function replyAndAnswer(
  row: ReadRow,
  { scorer, choices }: AnswerRule,
): { reply: string; answer?: string } {
  const isChoice = choices && row.choices && row.label !== undefined;
  const letter = isChoice ? LETTERS[CHOICE_READINGS[choices](row.label!.trim(), row.choices!)] : undefined;
  const reply = row.reply || (letter ?? row.label ?? "");
  if (scorer === "none" || row.prompt.length === 0) return { reply };
  if (letter) return { reply, answer: letter };
  const candidate = candidateOf(row);
  if (scorer === "choice") return { reply, answer: CHOICE.exec(candidate.text)?.[1] };
  if (scorer === "number") return { reply, answer: numberIn(candidate.text) };
  const isAnswer = scorer === "exact" || candidate.from !== "reply" || kindOf(candidate) !== undefined;
  return isAnswer && candidate.text !== "" ? { reply, answer: candidate.text } : { reply };
}
