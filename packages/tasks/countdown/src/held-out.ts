import { splitOf } from "@crosstrain/core";
import { type CountdownProblem, idOf, readNumbers } from "./problem.ts";

const STATE = "[STATE] ";

/**
 * On its way to a target, a text of four or more numbers solves problems of three or more. A training text may
 * not solve a held-out one. The way to the end runs through the last state of each size.
 */
export function solvesHeldOut(text: string, { numbers, target }: CountdownProblem): boolean {
  if (numbers.length <= 3 || splitOf(idOf({ numbers, target })) !== "train") return false;
  let size = 3;
  for (let at = text.length; size < numbers.length;) {
    at = text.lastIndexOf(STATE, at - 1);
    const state = readNumbers(text.slice(at + STATE.length, text.indexOf(" [", at)));
    if (state.length < size) continue;
    if (splitOf(idOf({ numbers: state, target })) !== "train") return true;
    size++;
  }
  return false;
}
