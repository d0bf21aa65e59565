/** `{ kind: endpoint, url: "http://localhost:8000/v1", model: my-model }`: a served model, which can only be evaluated. */
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { hash64, InputError, type ProblemRow } from "@crosstrain/core";
import { checkSchema, readJsonLines, readOwnLines, writeAtomic } from "@crosstrain/files";
import { apiKeyOf, type Endpoint, EndpointClient, endpointSchema, requestFault } from "./endpoint-client.ts";
import {
  asLine,
  type Completion,
  COMPLETIONS_FILE,
  gradeCompletions,
  GRADER,
  hasOwnReward,
} from "./endpoint-grading.ts";
import { samplingSchema } from "../open-models/grpo-settings.ts";
import { preflight, unscoredFault } from "../open-models/open-model-check.ts";
import { openModelEngine } from "../open-models/open-model-engine.ts";
import { ROLLOUTS_FILE, type SamplingJob } from "../open-models/open-model-spec.ts";
import type { Engine, Decoding, GradedRollout, StageKind, StageOutcome } from "../stage-kind.ts";

const NO_LOSS =
  "an endpoint gives no probabilities for a text that it did not write, so it has no loss. " +
  "Measure its accuracy on rows with a checkable answer, or name its weights as a model.";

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
  job: SamplingJob,
  client: EndpointClient,
  rows: ProblemRow[],
  { samples, temperature, maxNewTokens }: Omit<Decoding, "options"> & { maxNewTokens: number },
): Promise<Completion[]> {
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
      const completion = { row, sample, ...(await client.chat(request, signal)) };
      appendFileSync(file, asLine(completion));
      job.onStep({ step: done.push(completion), steps });
    }
  };
  await Promise.all(
    Array.from({ length: client.endpoint.concurrency }, () => work().catch((error) => failure.abort(error))),
  );
  signal.throwIfAborted();
  return done.sort((a, b) => placeOf(a) - placeOf(b));
}

function outcomeSince(
  began: number,
  settings: StageOutcome["settings"],
  completions: Completion[],
): StageOutcome {
  const tokens = completions.reduce((sum, completion) => sum + (completion.tokens ?? 0), 0);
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

/** Writes graded rollouts into the job's folder. */
export async function sampleEndpoint(
  endpoint: Endpoint,
  rows: ProblemRow[],
  { temperature, samples, options }: Decoding,
  job: SamplingJob,
): Promise<StageOutcome> {
  if (samples === 0) throw new InputError(`The loss cannot be measured: ${NO_LOSS}`);
  const began = performance.now();
  const settings = { ...samplingSchema.parse(options), temperature, samples };
  const fault = requestFault(endpoint, { temperature, max_tokens: settings.maxNewTokens });
  if (fault) throw new InputError(`The endpoint's ${fault}`);
  const client = new EndpointClient(endpoint);
  const completions = await complete(job, client, rows, settings);
  await gradeCompletions(job, rows, completions, settings);
  return {
    ...outcomeSince(began, settings, completions),
    warnings: [...client.warnings(), ...samplingWarnings(completions, rows.length)],
  };
}

const endpointEngine: Engine = {
  ...openModelEngine,
  name: "endpoint",
  async checkDecoding({ samples, temperature, options }, machine, complain, { data, sets, earlier }) {
    if (samples === 0) throw complain([], `cannot run: ${NO_LOSS}`);
    const { maxNewTokens } = checkSchema(samplingSchema, options, complain);
    const clash = requestFault(earlier[0] as Endpoint, { temperature, max_tokens: maxNewTokens });
    if (clash) throw complain([], `cannot run: the endpoint's ${clash}`);
    const rows = await data.select(sets.filter(({ config }) => hasOwnReward(config, data)));
    const fault = unscoredFault(await data.select(sets));
    if (fault) throw complain([], `cannot run: ${fault}. Give it a scorer.`);
    if (rows.length > 0)
      await preflight({ rows, maxNewTokens }, { ...machine, device: "cpu" }, complain, data, GRADER);
  },
  async evaluate(job) {
    const rows = await job.data.select(job.settings.sets);
    return {
      outcome: await sampleEndpoint(job.earlier[0]!.settings as Endpoint, rows, job.settings, job),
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
    // Reasoning models refuse a temperature other than 1, and a limit too low for any reply.
    await new EndpointClient(settings).chat(
      { messages: [{ role: "user", content: "Hello." }], temperature: 1, max_tokens: 16, seed: 0 },
      signal,
    );
    return outcomeSince(began, { model: settings.model, request: settings.request }, []);
  },
};
