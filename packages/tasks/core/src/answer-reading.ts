import { isOperand, touchesTerm } from "./answer-context.ts";
import type { Mark } from "./answer-marks.ts";
import type { AnswerFormat } from "./answer-format.ts";
import { blankLatex, type Excerpt, peelMarkup, plainCharacters } from "./markup.ts";

/** How much of the text on each side of a mark is read with it. */
const MARGIN = 400;

/** A text that holds marks: the reply, or the inside of answer tags. */
export interface MarkedText extends Excerpt {
  marks: readonly Mark[];
  isInTags: boolean;
}

/** A mark's value, and what stands around that value, with the markup blanked. */
export interface Reading {
  value: Excerpt;
  /** Offsets into the marked text. They pass the mark's own where the task widened the value. */
  start: number;
  end: number;
  before: string;
  after: string;
  isPartOfTerm: boolean;
}

export function contentOf({ text, start }: Excerpt, { from, to }: Mark): Excerpt {
  return peelMarkup({ text: plainCharacters(text.slice(from, to)), start: start + from });
}

/** The text from `low` to `high`, with the openers and closers of the marks near `index` blanked. */
function withoutMarks({ text, marks }: MarkedText, index: number, low: number, high: number): string {
  while (index > 0 && marks[index - 1]!.start >= low) index--;
  let plain = "";
  let at = low;
  for (let mark = marks[index]; mark && mark.end <= high; mark = marks[++index]) {
    plain += text.slice(at, mark.start) + " ".repeat(mark.from - mark.start);
    plain += text.slice(mark.from, mark.to) + " ".repeat(mark.end - mark.to);
    at = mark.end;
  }
  return blankLatex(
    plainCharacters((plain + text.slice(at, high)).replace(/\*\*(?= )|(?<= )\*\*(?![^ ])/g, "  ")),
  );
}

/** For a task that widens no box: `<answer>\boxed{80} minutes</answer>` keeps its unit. */
const LAST_WORD = /^ *[a-z]+(?=\.?\s*$)/i;

const BARE_NUMBER = /^\s*\d[\d.,]*\s*$/;
const WORD = /^ +[a-z]+\b/i;

export function readMark(marked: MarkedText, index: number, { widen }: AnswerFormat): Reading {
  const mark = marked.marks[index]!;
  const low = Math.max(0, mark.start - MARGIN);
  const plain = withoutMarks(marked, index, low, Math.min(marked.text.length, mark.end + MARGIN));
  const inner = plain.slice(mark.from - low, mark.to - low);
  const own = {
    from: mark.to - low - inner.trimStart().length,
    to: mark.from - low + inner.trimEnd().length,
  };

  // Tags are meant to hold the whole answer, so they take in more only where a unit follows their number.
  const mayHaveUnit = !mark.isBox && BARE_NUMBER.test(inner) && WORD.test(plain.slice(own.to));
  let wide = mark.isBox || mayHaveUnit ? widen?.(plain, own.from, own.to) : undefined;
  if (mayHaveUnit && wide && wide.to <= own.to) wide = undefined;
  const unit = marked.isInTags && !widen && LAST_WORD.exec(plain.slice(own.to));
  if (!wide && unit) wide = { from: own.from, to: own.to + unit[0].length };
  const from = Math.min(mark.start - low, wide?.from ?? Infinity);
  const to = Math.max(mark.end - low, wide?.to ?? 0);
  return {
    value: wide
      ? peelMarkup({
          text: wide.text ?? plain.slice(wide.from, wide.to),
          start: marked.start + low + wide.from,
        })
      : contentOf(marked, mark),
    start: low + from,
    end: low + to,
    before: plain.slice(0, from),
    after: plain.slice(to),
    isPartOfTerm:
      mark.isBox &&
      (isOperand(plain, from, to) ||
        touchesTerm(marked.text, low + from, low + to === mark.end ? mark.end : undefined)),
  };
}
