import { blankLatex, type Excerpt, peelMarkup } from "./markup.ts";
import { findUnmarkedAnswer } from "./unmarked-answer.ts";
import { reject, type ScoreOptions, type Verdict } from "./verdict.ts";

/** In UTF-16 code units, markup included. */
export const MAX_ANSWER_LENGTH = 2000;

/** The value that a completion commits to, without the markup around it. */
export interface Answer extends Excerpt {
  /** Just past the closing tag or brace: the `at` of a correct verdict. */
  end: number;
}

export interface AnswerFormat {
  /** Matches one value in running text, for lenient mode. It needs the `g` flag and should not backtrack. */
  unmarked?: RegExp;
  /** Default `MAX_ANSWER_LENGTH`. */
  maxLength?: number;
}

/** A marked stretch: its content runs from `start` up to `close`, and its closing mark up to `end`. */
interface Marked {
  start: number;
  close: number;
  end: number;
}

const BOX = "\\boxed";

function lastTags(text: string): Marked | undefined {
  const lastClose = text.lastIndexOf("</answer>");
  const open = lastClose < 0 ? -1 : text.lastIndexOf("<answer>", lastClose);
  if (open < 0) return undefined;
  const close = text.indexOf("</answer>", open);
  return { start: open + "<answer>".length, close, end: close + "</answer>".length };
}

/** The box that closes last, which of nested boxes is the outermost. One pass, by native searches. */
function lastBox(text: string): Marked | undefined {
  const first = text.indexOf(BOX);
  if (first < 0) return undefined;
  // For each open brace, where its content starts if it opens a box, else -1.
  const openers: number[] = [];
  let start = -1;
  let close = -1;
  let nextOpen = text.indexOf("{", first);
  for (let at = text.indexOf("}", first); at >= 0; at = text.indexOf("}", at + 1)) {
    for (; nextOpen >= 0 && nextOpen < at; nextOpen = text.indexOf("{", nextOpen + 1)) {
      const isBox = text.endsWith(BOX, text[nextOpen - 1] === " " ? nextOpen - 1 : nextOpen);
      openers.push(isBox ? nextOpen + 1 : -1);
    }
    const opener = openers.pop() ?? -1;
    if (opener >= 0) {
      start = opener;
      close = at;
    }
  }
  return start < 0 ? undefined : { start, close, end: close + 1 };
}

function peeled(text: string, { start, close }: Marked, offset: number): Excerpt {
  return peelMarkup({ text: text.slice(start, close), start: offset + start });
}

/** Tags may hold a sentence around their box, but no second value in another box or after an "or". */
function boxWithinTags({ text, start }: Excerpt, box: Marked): Excerpt | Verdict {
  const value = peeled(text, box, start);
  const before = text.slice(0, text.lastIndexOf(BOX, box.start));
  const after = text.slice(box.end);
  let rest = before;
  for (let other = lastBox(rest); other; other = lastBox(rest)) {
    if (peeled(rest, other, 0).text !== value.text) return reject("several_answers", value.start);
    rest = rest.slice(0, other.start);
  }
  if (/\bor\W{0,8}$/.test(before) || /^\W{0,8}(?:or\b|[,;/] *\d)/.test(after)) {
    return reject("several_answers", value.start);
  }
  const hasUnitOutside = /^[ $]*[a-z]+\.?\s*$/i.test(after);
  if (!hasUnitOutside) return value;
  return peelMarkup({ text: blankLatex(text.slice(before.length)), start: start + before.length });
}

/**
 * Finds the answer that counts: the last `<answer>…</answer>` or `\boxed{…}` outside the reasoning. Returns a
 * verdict where there is none, with the reason `no_answer`, `unclosed_think`, `unclosed_answer`,
 * `empty_answer`, `answer_too_long` or `several_answers`. Tell the two apart with `"reason" in result`.
 */
export function extractAnswer(
  completion: string,
  options: ScoreOptions = {},
  { unmarked, maxLength = MAX_ANSWER_LENGTH }: AnswerFormat = {},
): Answer | Verdict {
  const thinkClose = completion.lastIndexOf("</think>");
  const offset = thinkClose < 0 ? 0 : thinkClose + "</think>".length;
  const thinkOpen = completion.indexOf("<think>", offset);
  const reply = completion.slice(offset, thinkOpen < 0 ? completion.length : thinkOpen);

  const tags = lastTags(reply);
  const box = lastBox(reply);
  const marked = tags && (!box || tags.end > box.end) ? tags : box;
  if (!marked) {
    const found =
      options.lenient && unmarked && findUnmarkedAnswer({ text: reply, start: offset }, unmarked, maxLength);
    if (found) return found;
    if (thinkOpen >= 0) return reject("unclosed_think", thinkOpen);
    const opener = Math.max(reply.lastIndexOf("<answer>"), reply.lastIndexOf(`${BOX}{`));
    return opener < 0 ? reject("no_answer", completion.length) : reject("unclosed_answer", offset + opener);
  }

  const start = offset + marked.start;
  const content = { text: reply.slice(marked.start, marked.close), start };
  if (content.text.length > maxLength) return reject("answer_too_long", start + maxLength);
  const inner = box && marked === tags ? lastBox(content.text) : undefined;
  const value = inner ? boxWithinTags(content, inner) : peelMarkup(content);
  if ("reason" in value) return value;
  if (value.text === "") return reject("empty_answer", start);
  return { text: value.text, start: value.start, end: offset + marked.end };
}
