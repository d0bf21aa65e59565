/** The problems on which a reward is checked. */
import {
  extractAnswer,
  idOf,
  InputError,
  randomStream,
  resolveSettings,
  type RowLevel,
  type Scorer,
  type Task,
} from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";

/** What the checks of a reward need of a problem. */
export interface Example {
  prompt: string;
  truth: string;
  /** Empty where a row has none. */
  solution: string;
}

export interface DrawnExample extends Example {
  problem: unknown;
  id: string;
}

const MAX_TRIES_PER_PROBLEM = 200;
const VERBATIM = { verbatim: true, maxLength: Infinity };

export function drawExamples(
  task: Task,
  level: RowLevel,
  { count, seed = 0, settings: changes = {} }: { count: number; seed?: number; settings?: object },
): DrawnExample[] {
  const settings = resolveSettings(
    task,
    level,
    changes,
    (path, message) => new InputError(`${path.join(".") || "The level"} ${message}`),
  );
  const stream = randomStream(seed, `check/${level}`);
  const examples: DrawnExample[] = [];
  for (let index = 0, misses = 0; examples.length < count; index++) {
    const random = stream(index);
    const problem = task.generate(random, settings);
    const solution = problem === undefined ? undefined : task.solve(problem, random, settings);
    if (!solution || "unsolved" in solution) {
      if (++misses < MAX_TRIES_PER_PROBLEM) continue;
      throw new InputError(`${misses} tries in a row gave no problem with a solution.`);
    }
    misses = 0;
    const prompt = task.prompt(problem, random);
    const truth = task.groundTruth(problem);
    examples.push({ problem, id: idOf(task, problem), prompt, truth, solution: solution.text });
  }
  return examples;
}

/** A solution's final answer, and how to write another in its place. */
export function answerOf(
  scorer: Scorer,
  { solution }: Example,
): { text: string; mark(text: string): string } {
  const found = isTraceScorer(scorer) ? undefined : extractAnswer(solution, {}, VERBATIM);
  if (!found || "reason" in found) return { text: solution, mark: (text) => text };
  // A reward of the user's own may read only the kind of mark that its solutions use.
  const isBox = solution[found.end - 1] === "}";
  return { text: found.text, mark: (text) => (isBox ? `\\boxed{${text}}` : `<answer>${text}</answer>`) };
}
