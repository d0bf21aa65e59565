import type { Answer } from "./answer-format.ts";
import { blankLatex, type Excerpt, peelMarkup, plainCharacters } from "./markup.ts";
import { reject, type Verdict } from "./verdict.ts";

const CUE = /(?:answer(?: is)?|####)[\s:*`"]*$/i;
/** What stands between the members of a list, a range or a hedge. */
const JOINER = /^[ *,;/|–-]*(?:(?:or|and|to|maybe|perhaps|possibly)[ *,]+){0,2}$/i;
/** These make a value part of another, as in `\sqrt{83}`, `2 ^ 83`, `83%` and "not 83". */
const CHANGED_FROM_BEFORE = /(?:[a-z{]|(?:\^|\bnot) *)$/i;
const CHANGED_FROM_AFTER = /^(?: *\^|\\?%)/;
const REACH = 40;

/**
 * The last value in the last `maxLength` characters, unless "answer is" points at another on its line. A member
 * of a list is refused, or mentioning many values would pay.
 */
export function findUnmarkedAnswer(
  reply: Excerpt,
  pattern: RegExp,
  maxLength: number,
): Answer | Verdict | undefined {
  const cut = Math.max(0, reply.text.trimEnd().length - maxLength);
  const text = blankLatex(plainCharacters(reply.text.slice(cut, cut + maxLength)));
  const values = [...text.matchAll(pattern)]
    .map((match) => ({ from: match.index, to: match.index + match[0].length }))
    // The cut may have taken the front off a value.
    .filter(({ from }) => cut === 0 || from > 0);
  const last = values.at(-1);
  if (!last) return undefined;

  const before = (at: number): string => text.slice(Math.max(0, at - REACH), at);
  const lineStart = text.lastIndexOf("\n", last.from);
  const cued = values.filter(({ from }) => from > lineStart && CUE.test(before(from)));
  const chosen = cued.at(-1) ?? last;
  const index = values.indexOf(chosen);
  const joinsNext = (i: number): boolean =>
    i >= 0 && i + 1 < values.length && JOINER.test(text.slice(values[i]!.to, values[i + 1]!.from));

  const offset = reply.start + cut;
  if (joinsNext(index - 1) || joinsNext(index)) return reject("several_answers", offset + chosen.from);
  if (CHANGED_FROM_BEFORE.test(before(chosen.from)) || CHANGED_FROM_AFTER.test(text.slice(chosen.to))) {
    return reject("bad_format", offset + chosen.from);
  }
  const value = peelMarkup({ text: text.slice(chosen.from, chosen.to), start: offset + chosen.from });
  return { ...value, end: value.start + value.text.length };
}
