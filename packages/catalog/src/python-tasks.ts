/**
 * Tasks whose generator and scorer are Python. The Python side, `crosstrain_rewards.hosting`, only calls them: ids,
 * prompts, finding the answer and verdicts are decided here, in Node and in the embedded engine alike.
 */
import {
  extractAnswer,
  FailureError,
  type Family,
  InputError,
  quote,
  type Random,
  type ScoreOptions,
  type Settings,
  type Task,
  type Verdict,
} from "@crosstrain/core";
import type { TaskProvider } from "./catalog.ts";

/** Sends one JSON request, and waits for the JSON reply. */
export type CallPython = (request: string) => string;

export interface PythonProblem {
  question: string;
  /** The ground truth: what the scorer is handed, as JSON. Only Python reads it, so its numbers stay exact. */
  entry: string;
  /** Equal for problems that must share a split. */
  key: string;
  size: number;
  /** A completion's working and its final answer. */
  working: string;
  answer: string;
}

export interface PythonTaskDescription {
  id: string;
  ability: string;
  instruction: string | null;
  settings: string[];
  levels: Task["levels"];
  ladder: Settings[];
  baselines: string[];
  revision: number;
  digest: string;
  /** The module's file, then those beside it that it imports. */
  files: string[];
}

type Reply<T> = { value: T } | { error: string; kind: "input" | "failure" };

export const REASONING_GYM = "reasoning-gym/";
const INSTRUCTION = "Put your final answer between <answer> and </answer>.";
/** Grids and lists of moves run long. */
const ANSWER_FORMAT = { maxLength: 100_000, unmarked: /-?\d+(?:\.\d+)?/g };
const VERBATIM = { ...ANSWER_FORMAT, verbatim: true };
/** A held-out split takes one problem in twenty, so this many misses mean that under 1% are new. */
const MAX_MISSES = 3000;

function ask<T>(python: CallPython, request: object): T {
  const reply = JSON.parse(python(JSON.stringify(request))) as Reply<T>;
  if ("value" in reply) return reply.value;
  throw new (reply.kind === "input" ? InputError : FailureError)(reply.error);
}

const seedFrom = (random: Random): number => random.uint32() >>> 1;
const tagged = (answer: string): string => `<answer>${answer}</answer>`;

function pythonTask(python: CallPython, description: PythonTaskDescription): Task<PythonProblem> {
  const { id, ability, levels, ladder } = description;
  const call = <T>(action: string, given: object): T => ask<T>(python, { action, task: id, ...given });
  const instruction = description.instruction ?? INSTRUCTION;
  const ending = instruction && `\n\n${instruction}`;

  function score(entry: string, completion: string, options: ScoreOptions): Verdict {
    const exact = extractAnswer(completion, options, VERBATIM);
    if ("reason" in exact) {
      // A bad ground truth must throw whatever the completion.
      call("score", { entry, spellings: [] });
      return exact;
    }
    // Markup may be the model's dressing, or part of the answer, as the full stop of a sentence is.
    const bare = extractAnswer(completion, options, ANSWER_FORMAT);
    const spellings = new Set([exact.text.trim(), exact.text, ...("reason" in bare ? [] : [bare.text])]);
    const reward = call<number | null>("score", { entry, spellings: [...spellings] });
    if (reward !== null && reward >= 1) return { score: reward, acc: 1, reason: "correct", at: exact.end };
    const reason = reward === null ? "bad_format" : reward > 0 ? "partial_credit" : "wrong_answer";
    return { score: reward ?? 0, acc: 0, reason, at: exact.start };
  }

  const baseline = (name: string) => ({
    write: ({ entry }: PythonProblem, random: Random) =>
      tagged(call<string>("baseline", { name, entry, seed: seedFrom(random) })),
  });
  return {
    id,
    problemKind: id,
    ability,
    levels,
    ladder,
    settings: Object.fromEntries(description.settings.map((key) => [key, { type: "json", about: "" }])),
    baselines: Object.fromEntries(description.baselines.map((name) => [name, baseline(name)])),
    maxMisses: MAX_MISSES,
    truthIsProblem: true,
    checkSettings(settings: Settings) {
      const message = call<string | null>("checkSettings", { settings });
      return message === null ? undefined : { key: "", message };
    },
    generate: (random, settings) =>
      call<PythonProblem | null>("generate", { seed: seedFrom(random), settings }) ?? undefined,
    canonical: ({ key }) => key,
    size: ({ size }) => size,
    prompt: ({ question }) => question + ending,
    parse() {
      throw new InputError(
        `${quote(id)} cannot work a problem out from its question alone. Give its answer too.`,
      );
    },
    recall(prompt, entry) {
      const question = ending && prompt.endsWith(ending) ? prompt.slice(0, -ending.length) : prompt;
      return call<PythonProblem>("recall", { question, entry });
    },
    groundTruth: ({ entry }) => entry,
    solve: ({ working, answer }) => ({ text: (working && `${working}\n`) + tagged(answer) }),
    score,
  };
}

function pythonFamily(python: CallPython, description: PythonTaskDescription): Family {
  return {
    name: description.id,
    revision: description.revision,
    tasks: [pythonTask(python, description)],
  };
}

/** Imports a Python plug-in. */
export function loadPythonPlugin(
  python: CallPython,
  path: string,
): PythonTaskDescription & { family: Family } {
  const description = ask<PythonTaskDescription>(python, { action: "load", path });
  return { ...description, family: pythonFamily(python, description) };
}

export function reasoningGymProvider(python: CallPython): TaskProvider {
  return {
    prefix: REASONING_GYM,
    provide: (task) => pythonFamily(python, ask(python, { action: "describe", task })),
    list: () => ask(python, { action: "listReasoningGym" }),
  };
}
