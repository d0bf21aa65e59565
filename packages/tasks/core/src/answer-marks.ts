import { isNamedOnly } from "./chat-markers.ts";
import { endOf } from "./markup.ts";

/** Answer tags or a box. The whole runs from `start` to `end`, and its content from `from` to `to`. */
export interface Mark {
  isBox: boolean;
  start: number;
  from: number;
  to: number;
  end: number;
}

export interface Marks {
  /** In order, and none inside another. */
  closed: Mark[];
  /** The last that opens and never closes. It runs to the end of the text. */
  unclosed: Mark | undefined;
}

/**
 * Tried at the "ox" of a box's name, and captures what comes before it. A string that was not raw turns the
 * `\b` of `\boxed` into a backspace, and the `\f` of `\fbox` into a form feed.
 */
const BOX_NAME =
  /(?<=(\\A?[bB]|[\b]|(?<![a-zA-Z\\])\/?b(?=oxed\{)))oxed(?![a-z])|(?<=(\\(?:f|frame|oval|double|shadow|b|color|fcolor)b|\fb))ox(?![a-z])/y;
const BOX_LEADS = ["box", "Box", "\box"];
const BRACE = /\*?(?:\[[^\]\n]{0,40}\]){0,2}\s{0,8}\\?\{/y;
const COLOURS = /(?:\{[^{}]{1,20}\}){1,2}(?=\{)/y;
/** `\boxed 46`, as TeX allows, and `\boxed(46)`. */
const UNBRACED =
  / (-?\d[\d,.]{0,40}(?<=\d))(?![\w^]| ?[-+*/\\] ?\w)|\(([^()\n]{1,200})\)|\[([^[\]\n]{1,200})\]/y;
const TEXT_END = /\s{0,8}$/y;
const GLM_BOX = ["<|begin_of_box|>", "<|end_of_box|>"] as const;

function markOf(isBox: boolean, start: number, from: number, to = -1, end = -1): Mark {
  return { isBox, start, from, to, end };
}

/** A native search is quickest for a text whose first letter is rare, which "o" is not. */
function placesOfOx(text: string): number[] {
  const places: number[] = [];
  for (const lead of BOX_LEADS) {
    for (let at = text.indexOf(lead); at >= 0; at = text.indexOf(lead, at + lead.length)) places.push(at + 1);
  }
  return places.length > 1 ? places.sort((a, b) => a - b) : places;
}

/** Each box that opens. Those that await a closing brace have an `end` of -1. */
function openBoxes(text: string): Mark[] {
  const boxes: Mark[] = [];
  for (const at of placesOfOx(text)) {
    if (text.startsWith("\\boxed{", at - 2) && at >= 2) {
      boxes.push(markOf(true, at - 2, at + "oxed{".length));
      continue;
    }
    if (at >= 12 && text.startsWith(GLM_BOX[0], at - 12)) {
      const from = at + "ox|>".length;
      const next = text.indexOf("<|", from);
      const isClosed = next >= 0 && text.startsWith(GLM_BOX[1], next);
      boxes.push(
        isClosed ? markOf(true, at - 12, from, next, next + GLM_BOX[1].length) : markOf(true, at - 12, from),
      );
      continue;
    }
    BOX_NAME.lastIndex = at;
    const name = BOX_NAME.exec(text);
    if (!name) continue;
    const front = (name[1] ?? name[2])!;
    const start = at - front.length;
    const nameEnd = at + name[0].length;
    const from = endOf(
      BRACE,
      text,
      front.includes("color") ? Math.max(nameEnd, endOf(COLOURS, text, nameEnd)) : nameEnd,
    );
    UNBRACED.lastIndex = nameEnd;
    const unbraced = from < 0 && UNBRACED.exec(text);
    if (unbraced) {
      const to = nameEnd + 1 + (unbraced[1] ?? unbraced[2] ?? unbraced[3])!.length;
      boxes.push(markOf(true, start, nameEnd + 1, to, nameEnd + unbraced[0].length));
    } else if (from >= 0 || endOf(TEXT_END, text, nameEnd) >= 0) {
      boxes.push(markOf(true, start, Math.max(from, nameEnd)));
    }
  }
  return boxes;
}

/** Finds each box's closing brace, in one pass that skips the text between boxes. */
function closeBoxes(text: string, boxes: readonly Mark[]): void {
  const waiting = boxes.filter(({ from, end }) => end < 0 && text[from - 1] === "{");
  const open: (Mark | undefined)[] = [];
  // `\left\{` may have no partner.
  let escaped = 0;
  for (let next = 0, at = 0; at < text.length; at++) {
    if (open.length === 0) {
      if (next === waiting.length) return;
      at = waiting[next]!.from - 1;
      escaped = 0;
    }
    const character = text[at];
    if (character !== "{" && character !== "}") continue;
    const isEscaped = text[at - 1] === "\\" && text[at - 2] !== "\\";
    if (character === "{") {
      if (at + 1 === waiting[next]?.from) open.push(waiting[next++]);
      else if (isEscaped) escaped++;
      else open.push(undefined);
    } else if (isEscaped && escaped > 0) {
      escaped--;
    } else {
      const box = open.pop();
      if (!box) continue;
      box.to = at;
      box.end = at + 1;
    }
  }
}

const TAG = /<\/?answer ?>/iy;

/** A closing tag belongs to the nearest opening one. */
function findTags(text: string): Mark[] {
  const marks: Mark[] = [];
  let open: Mark | undefined;
  for (let at = text.indexOf("<"); at >= 0; at = text.indexOf("<", at + 1)) {
    const end = text[at + 1] === " " ? -1 : endOf(TAG, text, at);
    if (end < 0 || isNamedOnly(text, at, end)) continue;
    if (text[at + 1] !== "/") {
      if (open) marks.pop();
      marks.push((open = markOf(false, at, end)));
    } else if (open) {
      open.to = at;
      open.end = end;
      open = undefined;
    }
  }
  return marks;
}

function outermost(marks: readonly Mark[], text: string): Marks {
  const closed: Mark[] = [];
  let unclosed: Mark | undefined;
  for (const mark of marks) {
    if (mark.end >= 0) {
      if (closed.length === 0 || mark.start >= closed[closed.length - 1]!.end) closed.push(mark);
    } else if (text[mark.from] !== "`") {
      unclosed = markOf(mark.isBox, mark.start, mark.from, text.length, text.length);
    }
  }
  return { closed, unclosed };
}

export function findMarks(text: string): Marks {
  const tags = findTags(text);
  const boxes = openBoxes(text);
  if (boxes.length === 0) return outermost(tags, text);
  closeBoxes(text, boxes);
  return outermost(tags.length === 0 ? boxes : [...tags, ...boxes].sort((a, b) => a.start - b.start), text);
}

const PLACEHOLDER =
  /^(?:[\s`'".…,/_$~]|\\(?:[lc]?dots|cdot|q?quad|square|[ ,;:!()[\]])|\\(?:text|phantom)\{ *\})*$|^[\s`]+and[\s`]+$|^\W*(?:\\text\{)?(?:(?:your|the|final|my)[ _])*answer(?:[ _](?:goes )?here)?\W*$/i;

/** Whether a mark holds nothing but a place for an answer, as when the instructions are repeated. */
export function isPlaceholder(text: string, { from, to }: Mark): boolean {
  const last = text[to - 1]!;
  return to - from <= 40 && (last < "0" || last > "9") && PLACEHOLDER.test(text.slice(from, to));
}
