/** The studies that a probe runs, and the one that it predicts. */
import type { ProbeAdvice } from "@crosstrain/advisor";
import type { ProbedTask } from "./probed-task.ts";

/** The study that a probe of the small GPT predicts by default, and the problems that it measures on. */
export const SMALL_GPT_DEFAULTS = { steps: 2000, count: 200 };

const CANDIDATE_SHARE = 0.5;
const STUDY_SEEDS = 3;
const SHARE_OF_COMPUTE = 1 / 5;

/** Positions are rotary, so room that no row needs costs nothing. */
const SMALL_GPT = { kind: "small-gpt", model: { context: 4096 } };
const SOLVABILITY_SAMPLES = 4;

export interface Design {
  target: ProbedTask;
  /** A Hugging Face id or folder. Absent for the small GPT. */
  model?: string;
  maxNewTokens?: number;
}

export interface ProbeSize {
  steps: number;
  problems: number;
}

type Keys = Record<string, unknown>;

function tasksOf(tasks: readonly ProbedTask[]): Keys {
  return Object.fromEntries(tasks.map(({ name, keys }) => [name, keys]));
}

/** All in one run: on the matrix's design half, that foretold an effect's size better than two of half the length. */
function probeStepsOf(studySteps: number): number {
  return Math.ceil(studySteps * STUDY_SEEDS * SHARE_OF_COMPUTE);
}

export function predictedStudy(model: string, steps: number): ProbeAdvice["study"] {
  return { model, steps, share: CANDIDATE_SHARE, probeSteps: probeStepsOf(steps), probeSeeds: 1 };
}

export function conditionName(target: ProbedTask, candidate?: ProbedTask): string {
  return candidate ? `${target.name} + ${candidate.name}` : `${target.name} alone`;
}

/** Each small GPT fits its vocabulary to its own mix. So no run depends on the other candidates, and all can be reused. */
export function pairedRuns(
  { target, model, maxNewTokens }: Design,
  candidates: readonly ProbedTask[],
  { steps, problems }: ProbeSize,
): Keys {
  const mixes = [undefined, ...candidates].map((candidate): [string, Keys] => [
    conditionName(target, candidate),
    candidate
      ? { [target.name]: 1 - CANDIDATE_SHARE, [candidate.name]: CANDIDATE_SHARE }
      : { [target.name]: 1 },
  ]);
  const each = (value: (train: Keys, name: string) => unknown): Keys =>
    Object.fromEntries(mixes.map(([name, train]) => [name, value(train, name)]));
  return {
    name: "probe",
    tasks: tasksOf([target, ...candidates]),
    ...(model === undefined
      ? {
          bases: each((train) => ({ ...SMALL_GPT, train, steps, validate: [] })),
          conditions: each((_, name) => [name]),
        }
      : {
          bases: { base: { kind: "model", model } },
          stages: each((train) => ({ kind: "sft", train, steps })),
          conditions: each((_, name) => ["base", name]),
        }),
    evaluations: { target: { config: target.name, problems, maxNewTokens, solutionLosses: true } },
  };
}

export function solvabilityRun({ model, maxNewTokens }: Design, task: ProbedTask, problems: number): Keys {
  return {
    name: "probe",
    tasks: tasksOf([task]),
    bases: { base: { kind: "model", model } },
    conditions: { base: ["base"] },
    evaluations: {
      task: { config: task.name, problems, maxNewTokens, temperature: 1, samples: SOLVABILITY_SAMPLES },
    },
  };
}

export function confirmingStudy(
  { target, model, maxNewTokens }: Design,
  candidate: ProbedTask,
  steps: number,
): Keys {
  const inline = ({ name, keys }: ProbedTask): Keys => ({ ...(name !== keys.task && { name }), ...keys });
  return {
    model: model ?? SMALL_GPT,
    method: "sft",
    target: inline(target),
    auxiliaries: [inline(candidate)],
    shares: [CANDIDATE_SHARE],
    smallestEffect: 0.03,
    defaults: {
      sft: { steps },
      ...(model !== undefined && { evaluate: { temperature: 0, maxNewTokens } }),
    },
  };
}
