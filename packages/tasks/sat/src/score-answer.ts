import {
  accept,
  type AnswerFormat,
  judgeAnswer,
  matchAround,
  MAX_ANSWER_LENGTH,
  reject,
  type ScoreOptions,
  type Verdict,
} from "@crosstrain/core";
import { readAssignment } from "./assignment.ts";
import type { Literals } from "./formula.ts";
import { MAX_SOLVED_VARIABLES } from "./solver.ts";

// LaTeX has been overwritten with spaces by the time these match.
const PAIR = String.raw`[vx]_?\{?\d{1,9}\}?[ *&]{0,24}[=:][ *]{0,24}(?:true|false|[tf01])\b`;
const UNMARKED = new RegExp(
  String.raw`\b${PAIR}(?:(?:[\s,;*-]|and){1,32}${PAIR}){0,${MAX_SOLVED_VARIABLES}}`,
  "gi",
);

const ONE_VALUE = new RegExp(`^(?:${PAIR}|true|false|[tf01])$`, "i");

/** A box around one variable's value stands for the whole list, as in `v1 = \boxed{T}, v2 = \boxed{F}`. */
const widen: AnswerFormat["widen"] = (plain, from, to) =>
  ONE_VALUE.test(plain.slice(from, to)) ? matchAround(UNMARKED, plain, from, to) : undefined;

/** Room for such spellings as `v_{100} = \text{False},\quad`. */
const LENGTH_PER_VARIABLE = 32;

/** A variable may be left out if every clause holds without it. One that the formula lacks is ignored. */
export function scoreAssignment(
  { clauses, variables }: { clauses: readonly Literals[]; variables: readonly number[] },
  completion: string,
  options: ScoreOptions,
): Verdict {
  const maxLength = Math.max(
    MAX_ANSWER_LENGTH,
    LENGTH_PER_VARIABLE * Math.min(variables.length, MAX_SOLVED_VARIABLES),
  );
  return judgeAnswer(completion, options, { unmarked: UNMARKED, widen, maxLength }, (answer) => {
    const chosen = readAssignment(answer.text, variables.at(-1)!);
    if ("reason" in chosen) return reject(chosen.reason, answer.start + chosen.at);

    const holds = (clause: Literals): boolean =>
      clause.some((literal) => chosen.has(literal)) || clause.some((literal) => clause.includes(-literal));
    return clauses.every(holds) ? accept(answer.end) : reject("wrong_answer", answer.start);
  });
}
