import { groundTruthReader, type Random, type Range, type Task } from "@crosstrain/core";
import { generatePlan, longestStep, PLAN_SETTINGS, type PlanSettings, sumOfSteps } from "./generate.ts";
import { parseGraph, renderGraph } from "./graph-view.ts";
import { parseLanguage, renderLanguage } from "./language-view.ts";
import { canonicalPlan, EASY_SIZE, firstSteps, followersOf, type Plan, planSize } from "./plan.ts";
import { shortestTimeRange } from "./schedule.ts";
import { scoreDuration } from "./score-duration.ts";
import { durationOfSeconds, durationText, secondsOf } from "./units.ts";
import { workPlan } from "./worked-solution.ts";

export type PlanTask = Task<Plan, PlanSettings>;

/** Walks from a first step to a last one, and chooses at random wherever there is a choice. */
function randomPathTime(plan: Plan, random: Random): number {
  const followers = followersOf(plan);
  let choices = firstSteps(plan);
  let seconds = 0;
  while (choices.length > 0) {
    const step = random.pick(choices);
    seconds += secondsOf(plan.steps[step]!.duration);
    choices = followers[step]!;
  }
  return seconds;
}

function baseline(
  description: string,
  guess: (plan: Plan, random: Random) => number,
): NonNullable<PlanTask["baselines"]>[string] {
  return { description, write: (plan, random) => `<answer>${guess(plan, random)} seconds</answer>` };
}

const BASELINES = {
  sum_of_steps: baseline("Adds up all the steps, as if none could overlap.", sumOfSteps),
  longest_step: baseline("Gives the time of the longest single step.", longestStep),
  random_path: baseline("Adds up the steps along one random path through the plan.", randomPathTime),
};

function readRange({ seconds }: Readonly<Record<string, unknown>>): Range | string {
  const isPair = Array.isArray(seconds) && seconds.length === 2 && seconds.every(Number.isSafeInteger);
  if (!isPair) return "seconds must be a list of two whole numbers";
  const [low, high] = seconds as [number, number];
  return low >= 0 && low <= high ? [low, high] : "seconds must be 0 or more, the lower first";
}

function planTask(view: Pick<PlanTask, "id" | "prompt" | "parse">, noun: "step" | "node"): PlanTask {
  const readTruth = groundTruthReader({
    taskId: view.id,
    example: '{"seconds":[4800,4800]}',
    read: readRange,
  });
  return {
    ...view,
    ...PLAN_SETTINGS,
    problemKind: "asynchow",
    ability: "planning",
    baselines: BASELINES,
    generate: generatePlan,
    canonical: canonicalPlan,
    size: planSize,
    levelOf: (plan) => (planSize(plan) <= EASY_SIZE ? "easy" : "hard"),
    groundTruth: (plan) => JSON.stringify({ seconds: shortestTimeRange(plan) }),
    solve: (plan) => ({ text: workPlan(plan, noun).text }),
    steps(plan, solution) {
      const lines = solution.split("\n").length;
      return workPlan(plan, noun).operations.flatMap(({ name, line }) => (line < lines ? name : []));
    },
    score: (groundTruth, completion, options) => scoreDuration(readTruth(groundTruth), completion, options),
    correction(groundTruth) {
      const times = [...new Set(readTruth(groundTruth))].map((seconds) =>
        durationText(durationOfSeconds(seconds)),
      );
      return `The right answer is ${times.length > 1 ? "from " : ""}${times.join(" to ")}.`;
    },
  };
}

export const asynchowLanguage = planTask(
  { id: "asynchow/nl", prompt: renderLanguage, parse: parseLanguage },
  "step",
);
export const asynchowGraph = planTask(
  { id: "asynchow/graph", prompt: renderGraph, parse: parseGraph },
  "node",
);
