import {
  type ProblemRow,
  quote,
  randomStream,
  type RowLevel,
  type Scorer,
  type Task,
} from "@crosstrain/core";
import { seedLaw } from "./check-task.ts";
import { drawExamples, type Example } from "./examples.ts";
import { noSkillAnswers, type NoSkillResult } from "./no-skill-answers.ts";
import { type LawResult, repeatableLaw, scaleLaw, solutionsLaw } from "./reward-laws.ts";

export interface RewardFault {
  kind: "no-skill" | "unrepeatable" | "own-solutions" | "scale";
  /** A sentence or two. */
  message: string;
}

const PROBLEMS = 30;
const DRAWN_AGAIN = 5;
/** A file's worked solutions may be a model's, and some of them wrong. */
const WRONG_SOLUTIONS_IN_A_FILE = 0.5;

/**
 * A scorer that reads only the first value or the last pays half of the hedges and fragments. That gives a model
 * one try, as any scorer does, so RL has nothing to climb.
 */
function canBeClimbed({ answer, isFault, accuracy }: NoSkillResult): boolean {
  return isFault && (!/^(?:hedge|fragment)/.test(answer) || accuracy > 0.75);
}

function faultOver(scorer: Scorer, examples: Example[], laws: LawResult[]): RewardFault | undefined {
  const broken = [scaleLaw(scorer, examples), repeatableLaw(scorer, examples), ...laws].find(
    ({ holds }) => !holds,
  );
  if (broken) {
    const kind =
      broken.law === "solutions" ? "own-solutions" : broken.law === "scale" ? "scale" : "unrepeatable";
    return { kind, message: broken.finding };
  }
  const paid = noSkillAnswers(scorer, examples).find(canBeClimbed);
  if (!paid) return undefined;
  const { example, accuracy, meanScore } = paid;
  const message =
    `It pays for no skill: a reply such as ${quote(example, 120)} solves ${Math.round(accuracy * 100)}% ` +
    `of ${examples.length} problems, with a mean score of ${meanScore.toFixed(2)}.`;
  return { kind: "no-skill", message };
}

/** Why RL must not train on a generated task. Undefined if its reward is sound. */
export function rewardFaultOfTask(
  task: Task,
  level: RowLevel,
  settings: object = {},
): RewardFault | undefined {
  const examples = drawExamples(task, level, { count: PROBLEMS, settings });
  const again = drawExamples(task, level, { count: DRAWN_AGAIN, settings });
  return faultOver(task, examples, [solutionsLaw(task, examples), seedLaw(examples, again)]);
}

/** The same for rows that were read from a file, of which it scores a seeded sample. */
export function rewardFaultOfRows(
  scorer: Scorer,
  rows: readonly Pick<ProblemRow, "prompt" | "reward_model" | "solution">[],
): RewardFault | undefined {
  const examples = randomStream(
    0,
    "check/rows",
  )(0)
    .shuffle([...rows])
    .slice(0, PROBLEMS)
    .map(({ prompt, reward_model, solution }) => ({
      prompt: prompt.at(-1)?.content ?? "",
      truth: reward_model.ground_truth,
      solution,
    }));
  if (examples.length === 0) return undefined;
  const solved = examples.filter(({ solution }) => solution);
  return faultOver(scorer, examples, [solutionsLaw(scorer, solved, WRONG_SOLUTIONS_IN_A_FILE)]);
}
