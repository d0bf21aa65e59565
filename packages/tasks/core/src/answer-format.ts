import type { Excerpt } from "./markup.ts";
import type { Verdict } from "./verdict.ts";

/** The value that a completion commits to, without the markup around it. */
export interface Answer extends Excerpt {
  /** Just past the closing tag or brace: the `at` of a correct verdict. */
  end: number;
}

export interface AnswerFormat {
  /** Matches one value in running text. It needs the `g` flag and should not backtrack. */
  unmarked?: RegExp;
  /** Matches where a sentence repeats the question's own values, which are no answers. It needs the `g` flag. */
  givens?: RegExp;
  /**
   * Where a box from `from` to `to` holds only part of a value, such as an amount without its unit, gives the
   * whole value's place, and its `text` if that is not one stretch. The markup in `plain` is blanked.
   */
  widen?(plain: string, from: number, to: number): { from: number; to: number; text?: string } | undefined;
  /** Default `MAX_ANSWER_LENGTH`. */
  maxLength?: number;
  /** Gives exactly what stands inside the tags or the box, for answers in which space, quotes or stars matter. */
  verbatim?: boolean;
}

/** Gives the verdict on one value. */
export type Judge = (answer: Answer) => Verdict;
