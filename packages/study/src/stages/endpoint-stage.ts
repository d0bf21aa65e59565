/** `{ kind: endpoint, url: "http://localhost:8000/v1", model: my-model }`: a served model, which can only be evaluated. */
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { hash64, type ProblemRow } from "@crosstrain/core";
import { readJsonLines, writeAtomic } from "@crosstrain/files";
import { score } from "@crosstrain/rewards";
import { apiKeyOf, chat, type Endpoint, endpointSchema } from "./endpoint-client.ts";
import { samplingSchema, type SamplingSettings } from "./grpo-settings.ts";
import { gradingKeys, OPEN_MODELS, openModelEngine, ROLLOUTS_FILE } from "./open-model-engine.ts";
import { runPythonStage } from "./python-stage.ts";
import { readOwnLines } from "../run/run-folder.ts";
import type {
  Engine,
  EvaluateSettings,
  GradedRollout,
  StageJob,
  StageKind,
  StageOutcome,
} from "./stage-kind.ts";

const COMPLETIONS_FILE = "completions.jsonl";

interface Completion {
  row: number;
  sample: number;
  completion: string;
  tokens: number;
}

const asLine = (value: object): string => `${JSON.stringify({ formatVersion: 1, ...value })}\n`;

/** Drops a last line that a kill cut short. */
async function keptCompletions(file: string): Promise<Completion[]> {
  const kept: Completion[] = [];
  if (existsSync(file))
    for await (const entry of readJsonLines(file)) if ("value" in entry) kept.push(entry.value as Completion);
  await writeAtomic(file, kept.map(asLine));
  return kept;
}

/** Asks for the completions that an earlier attempt has not kept. */
async function complete(
  job: StageJob<EvaluateSettings>,
  rows: ProblemRow[],
  maxNewTokens: number,
): Promise<Completion[]> {
  const endpoint = job.earlier[0]!.settings as Endpoint;
  const { samples, temperature } = job.settings;
  const file = join(job.folder, COMPLETIONS_FILE);
  const done = await keptCompletions(file);
  const placeOf = ({ row, sample }: Completion): number => row * samples + sample;
  const taken = new Set(done.map(placeOf));
  const steps = rows.length * samples;
  const waiting = [...Array(steps).keys()].filter((place) => !taken.has(place)).values();
  const failure = new AbortController();
  const signal = AbortSignal.any([job.signal, failure.signal]);
  const work = async (): Promise<void> => {
    for (const place of waiting) {
      const [row, sample] = [Math.floor(place / samples), place % samples];
      const seed = hash64(`${job.seed}/${place}`)[0] >>> 1;
      const request = { messages: rows[row]!.prompt, temperature, max_tokens: maxNewTokens, seed };
      const completion = { row, sample, ...(await chat(endpoint, request, signal)) };
      appendFileSync(file, asLine(completion));
      job.onStep({ step: done.push(completion), steps });
    }
  };
  await Promise.all(
    Array.from({ length: endpoint.concurrency }, () => work().catch((error) => failure.abort(error))),
  );
  signal.throwIfAborted();
  return done.sort((a, b) => placeOf(a) - placeOf(b));
}

/** Only a user's own reward needs Python. */
async function grade(
  job: StageJob<EvaluateSettings>,
  rows: ProblemRow[],
  completions: Completion[],
  { lenient, strict, terminationBonus }: SamplingSettings,
): Promise<void> {
  const options = { lenient, strict, terminationBonus };
  if (rows.some(({ data_source }) => job.data.ownTasks.has(data_source))) {
    await writeAtomic(join(job.folder, COMPLETIONS_FILE), completions.map(asLine));
    const grading = await gradingKeys(job.folder, rows, job.data);
    const spec = { stage: "grade", ...options, ...grading, completions: COMPLETIONS_FILE };
    await runPythonStage({ ...OPEN_MODELS, environment: "rewards" }, spec, job, { distributed: false });
    return;
  }
  const lines = completions.map(({ row, sample, completion }) => {
    const { data_source, reward_model, extra_info } = rows[row]!;
    const { ground_truth } = reward_model;
    const verdict = score(data_source, ground_truth, completion, options);
    return asLine({
      data_source,
      ground_truth,
      completion,
      sample,
      ...verdict,
      id: extra_info.id,
      level: extra_info.level,
    });
  });
  await writeAtomic(join(job.folder, ROLLOUTS_FILE), lines);
}

function outcomeSince(
  began: number,
  settings: StageOutcome["settings"],
  completions: Completion[],
): StageOutcome {
  const tokens = completions.reduce((sum, completion) => sum + completion.tokens, 0);
  return {
    device: "endpoint",
    wallSeconds: Math.round(performance.now() - began) / 1000,
    compute: { steps: 0, rollouts: completions.length, tokens },
    settings,
    curves: [],
    warnings: [],
  };
}

/** Some servers take a temperature and still decode greedily. */
function samplingWarnings(completions: Completion[], rows: number): string[] {
  const distinct = new Set(completions.map(({ row, completion }) => `${row} ${completion}`));
  return distinct.size === rows && completions.length > rows
    ? ["Every problem's samples are all alike. Check that the server samples at the given temperature."]
    : [];
}

const endpointEngine: Engine = {
  ...openModelEngine,
  name: "endpoint",
  async evaluate(job) {
    const began = performance.now();
    const { sets, temperature, samples, options } = job.settings;
    const sampling = samplingSchema.parse(options);
    const rows = await job.data.select(sets);
    const completions = await complete(job, rows, sampling.maxNewTokens);
    await grade(job, rows, completions, sampling);
    return {
      outcome: {
        ...outcomeSince(began, { ...sampling, temperature, samples }, completions),
        warnings: samplingWarnings(completions, rows.length),
      },
      rollouts: readOwnLines<GradedRollout>(join(job.folder, ROLLOUTS_FILE)),
    };
  },
};

export const endpointStage: StageKind<Endpoint> = {
  role: "base",
  engine: endpointEngine,
  revision: 1,
  schema: endpointSchema,
  modelFiles: [],
  identity: ({ url, model, request }) => ({ url, model, request }),
  uses: () => [],
  async check(endpoint, _machine, complain) {
    if (endpoint.apiKeyVariable && !apiKeyOf(endpoint))
      throw complain(["apiKeyVariable"], "names a variable that is not set. Export the key under that name.");
  },
  async run({ settings, signal }) {
    const began = performance.now();
    await chat(
      settings,
      { messages: [{ role: "user", content: "Hello." }], temperature: 0, max_tokens: 1, seed: 0 },
      signal,
    );
    return outcomeSince(began, { model: settings.model, request: settings.request }, []);
  },
};
