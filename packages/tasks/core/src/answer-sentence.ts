import type { AnswerFormat } from "./answer-format.ts";
import { blankLatex, type Excerpt, peelMarkup } from "./markup.ts";

const MAX_SENTENCE_LENGTH = 600;

/** A subject, up to the last word or sign that states its value. */
const SUBJECT =
  /^[a-z][^]*(?:\b(?:is|are|was|be|equals?|equal to|takes?|lasts?|needs?|requires?|gives?|gets?|have|in|after|at(?! +(?:most|least))|by|with|when|set|use|as)\b(?: +exactly\b)?|:|(?<![!<>])=)/i;
/** A clause that speaks of the value, and adds nothing to it. */
const REMARK =
  /^[\s,;.(]*(?:(?:is|are|to|for|from|in|on|along|via|with|which|that|this|it|uses|using|satisf\w+|makes?|making|so|as|since|because|until|when|every|each|all)\b[\s,]+[a-z]|$)/i;
/** These deny a value, offer another or change it. */
const QUALIFIERS =
  /n['’]t\b|\b(?:not|never|cannot|or|either|maybe|perhaps|possibly|might|than|twice|double|half|square[ds]?|cubed?|minus|plus|times|negative|wrong|incorrect|fails?|unless|except|excluding|base|(?:multiplied|divided) by)\b/i;

/**
 * The value in a sentence such as "The longest path takes 90 minutes", or undefined if the text is no such
 * sentence. It runs from the first value to the last, so the task still sees every value that is offered.
 */
export function valueInSentence(
  { text, start }: Excerpt,
  { unmarked, givens }: AnswerFormat,
): Excerpt | undefined {
  if (!unmarked) return undefined;
  const plain = blankLatex(text);
  const words = givens ? plain.replace(givens, (given) => "x".repeat(given.length)) : plain;
  const values = [...words.matchAll(unmarked)];
  const last = values.at(-1);
  if (!last) return undefined;
  const end = last.index + last[0].length;
  const to = words[end] === ")" ? end + 1 : end;
  const lead = words.slice(0, Math.min(values[0]!.index, MAX_SENTENCE_LENGTH));
  const indent = lead.length - lead.trimStart().length;
  const subject = SUBJECT.exec(lead.slice(indent))?.[0] ?? "";
  const remark = words.slice(to);
  if (!REMARK.test(remark) || QUALIFIERS.test(`${subject} ${remark}`)) return undefined;
  if (subject === "" && !/[a-z]/i.test(remark)) return undefined;
  const from = indent + subject.length;
  return peelMarkup({ text: plain.slice(from, to), start: start + from });
}
