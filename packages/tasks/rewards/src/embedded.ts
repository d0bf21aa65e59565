/**
 * The entry of the script that `crosstrain_rewards` runs in its embedded engine. Verdicts are lines of text,
 * which that engine writes several times as fast as JSON.
 */
import {
  answerProvider,
  type CallHost,
  Catalog,
  DEFAULT_CATALOG,
  loadPythonPlugin,
  pluginFamilies,
  reasoningGymProvider,
  replyToScore,
  type SampleOptions,
  sampleRows,
  scoredByHost,
  type ScoreRequest,
  withPlugin,
} from "@crosstrain/catalog";
import {
  extractAnswer,
  FailureError,
  InputError,
  ladderOf,
  type ProblemRow,
  type ScoreOptions,
  type Task,
} from "@crosstrain/core";
import { conversationOf, HeldOutIndex } from "@crosstrain/leaks";
import * as pluginApi from "./plugin-api.ts";
import { scoreOne } from "./score.ts";
import { tasksOfRow } from "./tasks-of-row.ts";

type Row = [dataSource: string, groundTruth: string, completion: string];

/** `engine.py` defines it. */
declare const callPython: CallHost;

const python: CallHost = (request) => callPython(request);
const providers = [answerProvider(python), reasoningGymProvider(python)];
let catalog = new Catalog({ entries: DEFAULT_CATALOG.entries, providers });

/** The caller's fault comes back as `!` and a JSON string, a plug-in's as `?`. Any other is ours, and is left to rise. */
function orFault(work: () => string): string {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError || error instanceof FailureError)) throw error;
    return `${error instanceof InputError ? "!" : "?"}${JSON.stringify(error.message)}`;
  }
}

function verdictLine(task: string, truth: string, completion: string, options: ScoreOptions): string {
  return orFault(() => {
    const verdict = scoreOne(catalog.task(task), truth, completion, options);
    return `${verdict.score} ${verdict.acc} ${verdict.at} ${verdict.reason}`;
  });
}

/** Python has checked them. */
const readOptions = (json: string): ScoreOptions => (json ? (JSON.parse(json) as ScoreOptions) : {});

function scoreRow(task: string, truth: string, completion: string, options: string): string {
  return verdictLine(task, truth, completion, readOptions(options));
}

/** Takes JSON, which unlike the engine's own strings can bring lone surrogates from Python. */
function scoreRows(rows: string, optionsJson: string): string {
  const options = readOptions(optionsJson);
  return (JSON.parse(rows) as Row[]).map((row) => verdictLine(row[0], row[1], row[2], options)).join("\n");
}

function addPlugin(families: Parameters<typeof withPlugin>[1], name: string, digest: string): null {
  catalog = new Catalog({ entries: withPlugin(catalog.entries, families, { name, digest }), providers });
  return null;
}

/** The engine has just run a JavaScript plug-in, which left its default export here. */
const host = globalThis as { crosstrainPluginExport?: unknown };
let heldOut: HeldOutIndex | undefined;
const pluginTasks: Task[] = [];

const REQUESTS = {
  addJavaScriptPlugin(name: string, digest: string) {
    const families = pluginFamilies(host.crosstrainPluginExport, name);
    pluginTasks.push(...families.flatMap(({ tasks }) => tasks));
    return addPlugin(scoredByHost(families, python), name, digest);
  },
  /** Only an engine that is under the watchdog is asked this. */
  scoreHere: (given: ScoreRequest) => replyToScore(pluginTasks, given),
  addPythonPlugin(name: string, path: string) {
    const { family, digest } = loadPythonPlugin(callPython, path);
    return addPlugin([family], name, digest);
  },
  sample: (options: SampleOptions) => [...sampleRows({ ...options, catalog })],
  ladder: (task: string) => ladderOf(catalog.task(task)),
  holdOut: (evaluations: ConstructorParameters<typeof HeldOutIndex>[0]) =>
    Boolean((heldOut = new HeldOutIndex(evaluations))),
  /** Null until this engine has been given the problems. */
  isHeldOut: (row: ProblemRow) => (heldOut ? heldOut.find(conversationOf(row)) !== undefined : null),
  taskIds: () => catalog.tasks.map(({ id }) => id),
  tasksOfRow: (groundTruth: string, prompt: string) => tasksOfRow(catalog, groundTruth, prompt),
  finalAnswer(completion: string) {
    const answer = extractAnswer(completion);
    return "reason" in answer ? null : answer.text;
  },
};

/** Whatever is not on the hot path: JSON in, JSON out. */
function request(name: keyof typeof REQUESTS, json: string): string {
  const handle = REQUESTS[name] as (...given: unknown[]) => unknown;
  return orFault(() => JSON.stringify(handle(...(JSON.parse(json) as unknown[]))));
}

Object.assign(globalThis, { scoreRow, scoreRows, request, crosstrainPluginApi: pluginApi });
