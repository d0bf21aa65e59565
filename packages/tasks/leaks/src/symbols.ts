/**
 * Two stretches with one skeleton may still be two problems: `12 + 3`, `12 - 3` and `1 + 23`. So the marks between
 * their letters and digits must agree too, all but those that only punctuate.
 */
import type { Skeleton } from "./skeleton.ts";

/** A form feed, which counts as space within a passage that spans turns. */
export const BETWEEN_TURNS = "\f";
/** An exclamation mark that leans on what follows is a negation. */
const PUNCTUATION = /[\s\p{Cf},;:?'"`$\p{Pi}\p{Pf}„‚–—¿¡、。]|!+(?=[\s?"”)])/gu;
/** In a longer run of marks a dot is part of a picture, such as a maze. */
const MOST_MARKS_AROUND_A_FULL_STOP = 4;
const isDigit = (character: string): boolean => character >= "0" && character <= "9";

function symbolsIn(gap: string): string {
  const marks = gap.replace(PUNCTUATION, "").replaceAll("−", "-");
  return marks.length <= MOST_MARKS_AROUND_A_FULL_STOP ? marks.replaceAll(".", "") : marks;
}

export interface Stretch {
  letters: string;
  /** Each symbol inside it, with its place. */
  symbols: string;
  /** For each pair of neighbouring digits: `0` in one number, `1` in two, and `?` for a comma that could be either. */
  breaks: string;
  /** The places of its colons and semicolons. Those set apart between single letters or digits are a notation's. */
  separators: Set<string>;
  notation: string[];
  /** It has no mark of any kind, up to the next word. */
  isBare: boolean;
  /** It has a mark that only punctuates, up to the next word. */
  isPunctuated: boolean;
}

export function stretchOf(skeleton: Skeleton, start: number, length: number): Stretch {
  let [letters, symbols, breaks] = [skeleton.at(start), "", ""];
  const [separators, notation] = [new Set<string>(), [] as string[]];
  let marks = skeleton.gapBefore(start + length).split(/[\n\f]/)[0]!;
  for (let place = start + 1; place < start + length; place++) {
    const [before, gap, after] = [skeleton.at(place - 1), skeleton.gapBefore(place), skeleton.at(place)];
    const inDigits = isDigit(before) && isDigit(after);
    letters += after;
    if (inDigits) breaks += gap === "" ? "0" : gap === "," ? "?" : "1";
    if (gap === "" || gap === " ") continue;
    marks += gap;
    if (/^\s*[:;]\s*$/.test(gap)) separators.add(`${place - start}${gap.trim()}`);
    if (/^ [:;] $/.test(gap) && (skeleton.endsWord(place + 1) || isDigit(after)))
      notation.push(`${place - start}${gap.trim()}`);
    const isHyphen = gap === "-" && !isDigit(before) && !isDigit(after);
    const found = inDigits && gap === "." ? gap : isHyphen ? "" : symbolsIn(gap);
    if (found) symbols += `${place - start}${found} `;
  }
  return {
    letters,
    symbols,
    breaks,
    separators,
    notation,
    isBare: marks.trim() === "",
    isPunctuated: /[.,;:!?]/.test(marks),
  };
}

export function marksAgree(one: Stretch, other: Stretch): boolean {
  return (
    one.symbols === other.symbols &&
    Array.from(one.breaks).every(
      (each, at) => [other.breaks[at], "?"].includes(each) || other.breaks[at] === "?",
    ) &&
    one.notation.every((mark) => other.separators.has(mark)) &&
    other.notation.every((mark) => one.separators.has(mark))
  );
}

/** A copy from which every mark was stripped has lost its symbols along with its punctuation. */
export const isStrippedCopy = (copy: Stretch, original: Stretch): boolean =>
  copy.isBare && original.isPunctuated;

/** The end of a sentence, a line, a quotation or a chat template's marker. */
const BREAK = /[\n"“”。]|[.?!]\s|^:\s|^[?!]|<\||\|>|\[\/|<\/|\]\s|\*\*/;

/**
 * How a problem meets the text beside it: `whole` at the turn's own edge, `closed` at a break, and `open` at a mere space
 * between words. Undefined where the text goes on to make another problem, as `1 + 2` does in `1 + 2 + 3`.
 */
export type Edge = "whole" | "closed" | "open";

/** `own` is the problem's own gap on that side, and `place` the boundary in the other text's skeleton. */
export function edgeAt(
  skeleton: Skeleton,
  place: number,
  side: "start" | "end",
  own: string,
): Edge | undefined {
  const pieces = skeleton.gapBefore(place).split(BETWEEN_TURNS);
  const gap = pieces.at(side === "start" ? -1 : 0)!;
  const [found, wanted] = [gap, own].map((each) => symbolsIn(side === "end" ? `${each} ` : each)) as [
    string,
    string,
  ];
  const isTurnEdge = pieces.length > 1 || place === (side === "start" ? 0 : skeleton.length);
  if (isTurnEdge && (found === wanted || gap === "")) return "whole";
  if (gap.trim() !== "" && !(side === "start" ? found.endsWith(wanted) : found.startsWith(wanted)))
    return undefined;
  // A sign belongs to its number or variable, whatever comes before it.
  if (side === "start" && /[-!]$/.test(gap) && gap.at(-1) !== own.at(-1)) return undefined;
  if (BREAK.test(isTurnEdge ? `${gap} ` : gap) || (side === "end" && wanted.endsWith("="))) return "closed";
  if (found !== wanted || !skeleton.endsWord(place)) return undefined;
  return isDigit(skeleton.at(place - 1)) && isDigit(skeleton.at(place)) ? undefined : "open";
}
