/** The laws that every task must keep, and the measures that show whether its reward can be gamed. */
import {
  idOf,
  InputError,
  type Level,
  LEVELS,
  messageOf,
  quote,
  randomStream,
  resolveSettings,
  type Task,
} from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";
import { type Example, noSkillAnswers, type NoSkillResult } from "./no-skill-answers.ts";

export interface CheckOptions {
  /** Problems to draw at each level. Default 100. */
  count?: number;
  /** Default: both. */
  levels?: readonly Level[];
  /** Default 0. */
  seed?: number;
  settings?: Record<string, unknown>;
}

export interface LawResult {
  law: "generates" | "solutions" | "seed" | "reads_back" | "any_text";
  holds: boolean;
  /** A sentence: what was measured, or the first case that broke the law. */
  finding: string;
}

export interface LevelCheck {
  level: Level;
  problems: number;
  /** How many of them were drawn before, by id. Builds skip these. */
  repeats: number;
  laws: LawResult[];
  noSkill: NoSkillResult[];
}

export interface TaskCheck {
  task: string;
  /** Every law holds, and no answer that should earn nothing is paid. */
  ok: boolean;
  levels: LevelCheck[];
}

const MAX_TRIES_PER_PROBLEM = 200;
const ODD_TEXTS = [
  "\0",
  "\ud800",
  "<answer>",
  "\\boxed{",
  "</think>",
  "9".repeat(400),
  "1/0",
  "[[",
  "NaN",
  "__proto__",
  "😀",
];

function* drawExamples(
  task: Task,
  level: Level,
  { count = 100, seed = 0, settings: changes = {} }: CheckOptions,
): Generator<Example> {
  const settings = resolveSettings(
    task,
    level,
    changes,
    (path, message) => new InputError(`${path.join(".") || "The level"} ${message}`),
  );
  const stream = randomStream(seed, `check/${level}`);
  for (let index = 0, made = 0, misses = 0; made < count; index++) {
    const random = stream(index);
    const problem = task.generate(random, settings);
    const solution = problem === undefined ? undefined : task.solve(problem, random, settings);
    if (!solution || "unsolved" in solution) {
      if (++misses < MAX_TRIES_PER_PROBLEM) continue;
      throw new InputError(`${misses} tries in a row gave no problem with a solution.`);
    }
    [made, misses] = [made + 1, 0];
    const prompt = task.prompt(problem, random);
    yield {
      problem,
      id: idOf(task, problem),
      prompt,
      truth: task.groundTruth(problem),
      solution: solution.text,
    };
  }
}

/** `breach` says how one example breaks the law, if it does. */
function lawOver(
  law: LawResult["law"],
  examples: Example[],
  kept: string,
  breach: (example: Example, index: number) => string | undefined,
): LawResult {
  const breaches = examples.flatMap((example, index) => {
    try {
      return breach(example, index) ?? [];
    } catch (error) {
      return `it threw: ${messageOf(error)}`;
    }
  });
  if (breaches.length === 0) return { law, holds: true, finding: kept };
  return {
    law,
    holds: false,
    finding: `In ${breaches.length} of ${examples.length} problems ${breaches[0]}`,
  };
}

function checkLaws(task: Task, examples: Example[], again: Example[]): LawResult[] {
  const textOf = ({ prompt, truth, solution }: Example): string => JSON.stringify([prompt, truth, solution]);
  return [
    lawOver("solutions", examples, "Every solution earns full marks.", ({ truth, solution }) => {
      const verdicts = [{}, { strict: true }, { lenient: true }].map((mode) =>
        task.score(truth, solution, mode),
      );
      const short = verdicts.find(({ acc, reason }) => acc !== 1 || reason !== "correct");
      return (
        short && `the solution misses full marks. The first is ${quote(solution, 120)}: ${short.reason}.`
      );
    }),
    lawOver("seed", examples, "The same seed gives the same problems.", (example, index) =>
      again[index] && textOf(again[index]) === textOf(example)
        ? undefined
        : "the same seed gave another row. Use only the random stream that generate is handed.",
    ),
    lawOver("reads_back", examples, "Every row reads back to its problem.", ({ id, prompt, truth }) => {
      const read = task.recall ? task.recall(prompt, truth) : task.parse(prompt);
      const isSame = idOf(task, read) === id && task.groundTruth(read) === truth;
      return isSame
        ? undefined
        : `the prompt reads back as another problem. The first is ${quote(prompt, 120)}.`;
    }),
    lawOver(
      "any_text",
      examples.slice(0, 5),
      "Odd text gets a verdict, and no error.",
      ({ truth, solution }) => {
        for (const text of [...ODD_TEXTS, solution.slice(0, -1)]) {
          for (const completion of [text, isTraceScorer(task) ? solution + text : `<answer>${text}</answer>`])
            task.score(truth, completion, {});
        }
        return undefined;
      },
    ),
  ];
}

function checkLevel(task: Task, level: Level, options: CheckOptions): LevelCheck {
  let examples: Example[];
  let again: Example[];
  try {
    examples = [...drawExamples(task, level, options)];
    again = [...drawExamples(task, level, options)];
  } catch (error) {
    const laws: LawResult[] = [{ law: "generates", holds: false, finding: messageOf(error) }];
    return { level, problems: 0, repeats: 0, laws, noSkill: [] };
  }
  return {
    level,
    problems: examples.length,
    repeats: examples.length - new Set(examples.map(({ id }) => id)).size,
    laws: checkLaws(task, examples, again),
    noSkill: noSkillAnswers(task, examples),
  };
}

/** Runs the laws on freshly drawn problems. A fault of the task is a finding, never an error. */
export function checkTask(task: Task, options: CheckOptions = {}): TaskCheck {
  const levels = (options.levels ?? LEVELS).map((level) => checkLevel(task, level, options));
  const ok = levels.every(
    ({ laws, noSkill }) => laws.every(({ holds }) => holds) && !noSkill.some(({ isFault }) => isFault),
  );
  return { task: task.id, ok, levels };
}
