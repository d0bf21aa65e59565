import type { Solution } from "@crosstrain/core";
import { boxed } from "./integer-answer.ts";

/** A solution's text and the advisor's step labels both come from these lines, so they cannot disagree. */
export interface Working {
  lines: { step: string; text: string }[];
  answer: bigint;
}

export function euclid(first: bigint, second: bigint): Working {
  let [larger, smaller] = first < second ? [second, first] : [first, second];
  const lines = [{ step: "euclid_start", text: `Apply Euclid's algorithm to ${larger} and ${smaller}.` }];
  while (smaller !== 0n) {
    const remainder = larger % smaller;
    lines.push({ step: "euclid_step", text: `${larger} = ${larger / smaller} * ${smaller} + ${remainder}` });
    [larger, smaller] = [smaller, remainder];
  }
  lines.push({ step: "euclid_stop", text: `Nothing remains, so the greatest common divisor is ${larger}.` });
  return { lines, answer: larger };
}

export function solutionOf({ lines, answer }: Working): Solution {
  return { text: [...lines.map((line) => line.text), boxed(answer)].join("\n") };
}

export function stepsOf({ lines }: Working, solution: string): string[] {
  return lines.slice(0, solution.split("\n").length).map((line) => line.step);
}
