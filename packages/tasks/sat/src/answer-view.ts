// Prompt:   Find values of the variables that make this formula true. …
//           (!v2 | !v3 | !v4) & (!v2 | !v3 | v4) & (v1 | !v3 | v4)
// Solution: … <answer>v1=T v2=T v3=F v4=T</answer>

import { InputError, quote } from "@crosstrain/core";
import { type AnswerView, descend } from "@crosstrain/dfs";
import { clauseOf, type Literal, type Literals, readFormula, showLiteral, variablesOf } from "./formula.ts";
import type { ProblemSettings } from "./generate.ts";
import { type SatProblem, satProblem } from "./problem.ts";
import { scoreAssignment } from "./score-answer.ts";
import { solveFormula, type SolverEvent } from "./solver.ts";
import type { SatState } from "./space.ts";

export const ASSIGN_LABEL = "step:assign";

const QUESTIONS = [
  "Find values of the variables that make this formula true. Here ! means not, | means or, and & means and.",
  "Satisfy the Boolean formula below, where ! is NOT, | is OR and & is AND.",
  "Set each variable to true or false so that every clause below has a true literal. A ! negates its variable.",
  "Which assignment satisfies this formula in conjunctive normal form? Read ! as not, | as or, and & as and.",
  "This SAT instance has a solution. Find one. The operators are ! (not), | (or) and & (and).",
];

// The tags are empty and come last, so that an echo of the prompt earns nothing.
const REQUESTS = [
  "Think step by step, then give the assignment, in the form v1=T v2=F, in <answer></answer> tags.",
  "Show your working. Write the values as in v1=T v2=F, and put them inside <answer></answer>.",
  "Give one assignment, written like v1=T v2=F, in <answer></answer>.",
];

const EVENT_LABELS: Record<SolverEvent, string> = {
  decision: ASSIGN_LABEL,
  propagation: "unit_propagation",
  conflict: "conflict",
};

const showClause = (literals: Literals): string => `(${clauseOf(literals).text})`;

function tagged(literals: readonly Literal[]): string {
  const values = literals.map((literal) => (literal > 0 ? `v${literal}=T` : `v${-literal}=F`));
  return `<answer>${values.join(" ")}</answer>`;
}

export const answerView: AnswerView<SatProblem, SatState, ProblemSettings> = {
  prompt: ({ clauses }, random) =>
    `${random.pick(QUESTIONS)}\n\n${clauses.map(showClause).join(" & ")}\n\n${random.pick(REQUESTS)}`,

  scorer({ clauses }) {
    const truth = { clauses, variables: variablesOf(clauses) };
    return (completion, options) => scoreAssignment(truth, completion, options);
  },

  fault({ clauses }, completion, options) {
    const variables = variablesOf(clauses);
    const unmet = clauses.find(
      (clause) =>
        scoreAssignment({ clauses: [clause], variables }, completion, options).reason === "wrong_answer",
    );
    return unmet && `It does not satisfy the clause ${showClause(unmet)}.`;
  },

  guess({ space, choose }) {
    const literals: Literal[] = [];
    for (let state = descend(space, choose).leaf; state.parent; state = state.parent)
      literals.push(state.literal!);
    return tagged(literals.reverse());
  },

  parse(prompt) {
    const lines = prompt.match(/^ *\(.*/gm) ?? [];
    if (lines.length === 1) return satProblem({ clauses: readFormula(lines[0]) });
    throw new InputError(`Expected one line such as (v1 | !v2) & (v2 | v3), but found ${quote(prompt)}.`);
  },

  solve({ clauses }) {
    const result = solveFormula(clauses);
    if ("unsolved" in result) return result;
    const model = new Set(result.model);
    const checks = clauses.map(
      (clause) =>
        `${showClause(clause)} holds by ${showLiteral(clause.find((literal) => model.has(literal))!)}.`,
    );
    return { text: [...checks, tagged(result.model)].join("\n") };
  },

  steps({ clauses }) {
    const labels: string[] = [];
    solveFormula(clauses, (event) => labels.push(EVENT_LABELS[event]));
    return labels;
  },
};
