/** The laws that every task must keep, and the measures that show whether its reward can be gamed. */
import { idOf, type Level, LEVELS, messageOf, quote, type Task } from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";
import { type DrawnExample, drawExamples, type Example } from "./examples.ts";
import { baselineAnswers, noSkillAnswers, type NoSkillResult } from "./no-skill-answers.ts";
import {
  lawOver,
  type LawResult,
  nearMissLaw,
  repeatableLaw,
  scaleLaw,
  solutionsLaw,
  spellingsLaw,
} from "./reward-laws.ts";

export interface CheckOptions {
  /** Problems to draw at each level. Default 100. */
  count?: number;
  /** Default: both. */
  levels?: readonly Level[];
  /** Default 0. */
  seed?: number;
  settings?: Record<string, unknown>;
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

/** `again` was drawn from the same seed as `examples`. */
export function seedLaw(examples: readonly Example[], again: readonly Example[]): LawResult {
  const textOf = ({ prompt, truth, solution }: Example): string => JSON.stringify([prompt, truth, solution]);
  return lawOver("seed", again, "The same seed gives the same problems.", (example, index) =>
    textOf(examples[index]!) === textOf(example)
      ? undefined
      : "the same seed gave another row. Use only the random stream that generate is handed.",
  );
}

function checkLaws(task: Task, examples: DrawnExample[], again: Example[]): LawResult[] {
  return [
    ...[solutionsLaw, scaleLaw, repeatableLaw, nearMissLaw, spellingsLaw].map((law) => law(task, examples)),
    seedLaw(examples, again),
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

function checkLevel(task: Task, level: Level, { count = 100, ...options }: CheckOptions): LevelCheck {
  let examples: DrawnExample[];
  let again: Example[];
  try {
    examples = drawExamples(task, level, { ...options, count });
    again = drawExamples(task, level, { ...options, count });
  } catch (error) {
    const laws: LawResult[] = [{ law: "generates", holds: false, finding: messageOf(error) }];
    return { level, problems: 0, repeats: 0, laws, noSkill: [] };
  }
  return {
    level,
    problems: examples.length,
    repeats: examples.length - new Set(examples.map(({ id }) => id)).size,
    laws: checkLaws(task, examples, again),
    noSkill: [...noSkillAnswers(task, examples), ...baselineAnswers(task, examples)],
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
