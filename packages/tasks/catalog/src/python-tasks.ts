/**
 * Tasks whose generator and scorer are Python. The Python side, `crosstrain_rewards.hosting`, only calls them: ids,
 * prompts, finding the answer and verdicts are decided here, in Node and in the embedded engine alike.
 */
import {
  DECIMAL_PATTERN,
  extractAnswer,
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
import { askHost, type CallHost, verdictWithinLimits } from "./hosted-scoring.ts";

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
  /** A plug-in's own file. */
  path?: string;
}

export const REASONING_GYM = "reasoning-gym/";
const INSTRUCTION = "Put your final answer between <answer> and </answer>.";
/** Grids and lists of moves run long. */
const ANSWER_FORMAT = { maxLength: 100_000, unmarked: new RegExp(`-?${DECIMAL_PATTERN}`, "g") };
const VERBATIM = { ...ANSWER_FORMAT, verbatim: true };
/** A held-out split takes one problem in twenty, so this many misses mean that under 1% are new. */
const MAX_MISSES = 3000;

const seedFrom = (random: Random): number => random.uint32() >>> 1;
const tagged = (answer: string): string => `<answer>${answer}</answer>`;

function pythonTask(python: CallHost, description: PythonTaskDescription): Task<PythonProblem> {
  const { id, ability, levels, ladder, path, digest } = description;
  const call = <T>(action: string, given: object): T =>
    askHost<T>(python, { action, task: id, path, digest, ...given });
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
    score: (entry, completion, options) =>
      verdictWithinLimits(
        id,
        () => score(entry, completion, options),
        () => call("scoreOwnAnswer", { entry }),
      ),
  };
}

function pythonFamily(python: CallHost, description: PythonTaskDescription): Family {
  return {
    name: description.id,
    revision: description.revision,
    tasks: [pythonTask(python, description)],
  };
}

/** Imports a Python plug-in. `places` has each file that it depends on, and where a copy goes from its own copy's folder. */
export function loadPythonPlugin(
  python: CallHost,
  path: string,
): { family: Family; digest: string; places: Record<string, string> } {
  type Loaded = PythonTaskDescription & { places: Record<string, string> };
  const description = askHost<Loaded>(python, { action: "load", path });
  return { ...description, family: pythonFamily(python, { ...description, path }) };
}

export function reasoningGymProvider(python: CallHost): TaskProvider {
  return {
    prefix: REASONING_GYM,
    provide: (task) => pythonFamily(python, askHost(python, { action: "describe", task })),
    list: () => askHost(python, { action: "listReasoningGym" }),
  };
}
