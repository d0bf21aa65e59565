// Prompt:   [GOAL] T [BUDGET] 12 [STATE] !v2 | !v3 | !v4 & !v2 | !v3 | v4 & v1 | !v3 | v4 [STEP]
// Solution: v3 F [EVAL] T [RES] VALID [END]

import { checkTruthGoal, DEAD, defineSearchFamily, isTruthLeaf, SOLVED, type Start } from "@crosstrain/dfs";
import { answerView, ASSIGN_LABEL } from "./answer-view.ts";
import { type Literals, readFormula, showLiteral, variablesOf } from "./formula.ts";
import {
  capacity,
  checkProblemSettings,
  generateProblem,
  LADDER,
  LEVEL_SETTINGS,
  PROBLEM_SETTINGS,
  type ProblemSettings,
} from "./generate.ts";
import { canonical, levelOf, readPosedClauses, type SatProblem, satProblem } from "./problem.ts";
import { firstLiteral, SatSpace, type SatState } from "./space.ts";
import { checkSettings, fits, whyUnsolved } from "./trace-limits.ts";

const spaceOf = ({ clauses }: SatProblem): SatSpace => new SatSpace(clauses);

function clausesAt({ goal, state }: Start): Literals[] {
  checkTruthGoal(goal, "a formula");
  return readFormula(state);
}

export const satSearch = defineSearchFamily<SatProblem, SatState, ProblemSettings>({
  name: "sat",
  ability: "logic",
  defaultBudget: 12,
  settings: PROBLEM_SETTINGS,
  levels: LEVEL_SETTINGS,
  ladder: LADDER,
  checkSettings: checkProblemSettings,
  generate: generateProblem,
  capacity,
  levelOf,
  size: ({ clauses }) => clauses.length,

  vocabulary({ variables }) {
    const literals = Array.from({ length: variables[1] }, (_, index) => [index + 1, -index - 1]).flat();
    return [SOLVED, DEAD, "&", "|", ...literals.map(showLiteral)];
  },

  startOf: (problem) => ({ goal: SOLVED, state: canonical(problem) }),
  problemAt: (start) => satProblem({ clauses: clausesAt(start) }),
  canonical: ({ state }) => state,
  truth: {
    example: {
      clauses: [
        [-2, -3, -4],
        [1, -3, 4],
      ],
    },
    write: ({ clauses }) => ({ clauses }),
    read(json) {
      const clauses = readPosedClauses(json);
      return typeof clauses === "string" ? clauses : { clauses };
    },
  },

  space: spaceOf,
  rules: spaceOf,
  rulesAt: (start) => new SatSpace(clausesAt(start)),
  stepKinds: { stepLabel: () => ASSIGN_LABEL, isLeaf: isTruthLeaf },
  baselines: {
    random_choices: {
      description: "Gives random variables random values, and never backtracks.",
      policy: (problem, random) => ({
        space: spaceOf(problem),
        choose(state) {
          const variable = random.pick(variablesOf(state.clauses.map((clause) => clause.literals)));
          return random.chance(0.5) ? variable : -variable;
        },
      }),
    },
    first_literal: {
      description: "Always makes the first literal of the first clause true, and never backtracks.",
      policy: (problem) => ({ space: spaceOf(problem), choose: firstLiteral }),
    },
  },
  answer: answerView,
  trace: { checkSettings, fits, retry: whyUnsolved },
});

export const [satTrace, satAnswer] = satSearch.tasks;
