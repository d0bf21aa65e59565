/** Evaluates the small GPT. Traces and text differ only in their `Gpt2Inputs`. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readOwnLines, writeAtomic } from "@crosstrain/files";
import type { Decoding, Engine, GradedRollout, ProblemSelection, RowLoss } from "../stage-kind.ts";
import { checkTrainer } from "./gpt2-checks.ts";
import { gpt2EvaluationCost } from "./gpt2-cost.ts";
import { type Gpt2Inputs, type Options, type Place, TEXT, TRACES } from "./gpt2-inputs.ts";
import { runTrainer, withoutIncidentals } from "./gpt2-trainer.ts";

export { checkTrainerOptions } from "./gpt2-checks.ts";
export { GPT2_WEIGHTS, TRAINER } from "./gpt2-trainer.ts";

const PROBES_FILE = "probes.jsonl";
const REPLIES_FILE = "probe-replies.jsonl";

async function problemSets(inputs: Gpt2Inputs, place: Place, sets: ProblemSelection[]): Promise<Options[]> {
  const found = [];
  for (const { config, split, level, problems: limit } of sets)
    found.push({ files: await inputs.files(place, config, split), levels: level && [level], limit });
  return found;
}

/** The trainer always decodes greedily, and samples as well when asked. */
function decodingOptions({ temperature, samples, options }: Decoding): Options {
  return temperature === 0 ? { ...options, samples: 0 } : { ...options, temperature, samples };
}

async function* readRollouts(
  folder: string,
  { temperature, samples }: Decoding,
): AsyncGenerator<GradedRollout> {
  if (samples === 0) return;
  const mode = temperature === 0 ? "greedy" : "sampled";
  for await (const rollout of readOwnLines<GradedRollout & { mode: string }>(
    join(folder, "rollouts.jsonl"),
  )) {
    if (rollout.mode === mode) yield rollout;
  }
}

/** An evaluation that finished before there were probes has no replies. */
async function readReplies(file: string): Promise<(string | null)[] | undefined> {
  if (!existsSync(file)) return undefined;
  const replies = [];
  for await (const { reply } of readOwnLines<{ reply: string | null }>(file)) replies.push(reply);
  return replies;
}

function engineOf(inputs: Gpt2Inputs): Omit<Engine, "name" | "fingerprint"> {
  return {
    holds: inputs.holds,
    cost: (settings, data, [base]) => gpt2EvaluationCost(inputs, settings, data, base),
    identity: withoutIncidentals,
    async checkDecoding(decoding, machine, complain, { data, sets, earlier: [base] }) {
      const reads = async (place: Place): Promise<Options> => ({
        [decoding.samples === 0 ? "measured" : "problems"]: await problemSets(inputs, place, sets),
        stopTokens: decoding.options.stopTokens,
      });
      const spec = { stage: "evaluate", options: decodingOptions(decoding) } as const;
      await checkTrainer({ inputs, data, base, machine }, spec, reads, complain);
    },
    async evaluate(job) {
      const { sets, temperature, samples } = job.settings;
      if (job.probes?.length) {
        const lines = job.probes.map(
          ({ text, mode, attempt }) => `${JSON.stringify({ text, mode, attempt })}\n`,
        );
        await writeAtomic(join(job.folder, PROBES_FILE), lines.join(""));
      }
      const options = {
        ...(samples === 0
          ? { metric: "loss" }
          : inputs.rolloutDefaults(job.data, sets, job.settings.options)),
        ...decodingOptions(job.settings),
        problems: await problemSets(inputs, job, sets),
        ...(job.probes?.length && { probes: PROBES_FILE }),
      };
      const outcome = await runTrainer(inputs, "evaluate", options, job);
      return {
        outcome: { ...outcome, settings: { ...outcome.settings, temperature, samples } },
        rollouts: readRollouts(job.folder, job.settings),
        ...(samples === 0 && { losses: readOwnLines<RowLoss>(join(job.folder, "losses.jsonl")) }),
        replies: await readReplies(join(job.folder, REPLIES_FILE)),
      };
    },
  };
}

export const gpt2Engine: Engine = {
  ...engineOf(TRACES),
  name: "gpt2",
  fingerprint: (data) => data.dataset.manifest.tokenizer.sha256,
};

/** Its vocabulary follows from the rows that its base reads. */
export const textGptEngine: Engine = { ...engineOf(TEXT), name: "small-gpt", fingerprint: () => null };
