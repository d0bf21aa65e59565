import { blankLatex, type Excerpt, peelMarkup, plainCharacters } from "./markup.ts";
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

/** The offset of the brace that opens the next box, or -1. */
function nextBox(text: string, from: number): number {
  for (let at = text.indexOf(BOX, from); at >= 0; at = text.indexOf(BOX, at + BOX.length)) {
    const brace = at + BOX.length + (text[at + BOX.length] === " " ? 1 : 0);
    if (text[brace] === "{") return brace;
  }
  return -1;
}

/** The box that closes last, which of nested boxes is the outermost. One pass, by native searches. */
function lastBox(text: string): Marked | undefined {
  let box = nextBox(text, 0);
  if (box < 0) return undefined;
  const open: { brace: number; depth: number }[] = [];
  let found: Marked | undefined;
  let depth = 0;
  let brace = box;
  for (let close = text.indexOf("}", box); close >= 0; close = text.indexOf("}", close + 1)) {
    for (; brace >= 0 && brace < close; brace = text.indexOf("{", brace + 1), depth++) {
      if (brace !== box) continue;
      open.push({ brace, depth });
      box = nextBox(text, brace);
    }
    if (--depth !== open[open.length - 1]!.depth) continue;
    found = { start: open.pop()!.brace + 1, close, end: close + 1 };
    if (open.length > 0) continue;
    // Braces between boxes do not matter.
    if (box < 0) break;
    brace = close = box;
  }
  return found;
}

function peeled(text: string, { start, close }: Marked, offset: number): Excerpt {
  return peelMarkup({ text: text.slice(start, close), start: offset + start });
}

/** Tags may hold a sentence around their box, but no second value, and nothing that changes this one. */
function boxWithinTags({ text, start }: Excerpt, box: Marked): Excerpt | Verdict {
  const value = peeled(text, box, start);
  const before = text.slice(0, text.lastIndexOf(BOX, box.start));
  const after = text.slice(box.end);
  for (const piece of before.split(BOX).slice(1)) {
    const other = lastBox(BOX + piece);
    if (other && peeled(BOX + piece, other, 0).text !== value.text)
      return reject("several_answers", value.start);
  }
  if (/(?:\bor\W{0,8}|\d[,;/] *)$/.test(before) || /^\W{0,8}(?:or\b|[,;/] *\d)/.test(after)) {
    return reject("several_answers", value.start);
  }
  if (/(?:\bnot\W{0,8}|[-−\d])$/.test(before)) return reject("bad_format", value.start);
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
  if (marked.close - marked.start > maxLength) return reject("answer_too_long", start + maxLength);
  const content = { text: plainCharacters(reply.slice(marked.start, marked.close)), start };
  const inner = box && marked === tags ? lastBox(content.text) : undefined;
  const value = inner ? boxWithinTags(content, inner) : peelMarkup(content);
  if ("reason" in value) return value;
  if (value.text === "") return reject("empty_answer", start);
  return { text: value.text, start: value.start, end: offset + marked.end };
}
