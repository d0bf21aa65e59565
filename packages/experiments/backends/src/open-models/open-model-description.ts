/** What a model's tokenizer and chat template make of rows. No weights are read. */
import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { apportion } from "@crosstrain/sources";
import type { Machine } from "../process/machine.ts";
import { runPythonStage } from "../process/python-stage.ts";
import type { StageData } from "../stage-data.ts";
import type { SourcePreview } from "../stage-kind.ts";
import type { GrpoSettings, SftSettings } from "./grpo-settings.ts";
import { locateModel, namedModel } from "./open-model-check.ts";
import { OPEN_MODELS, rowKeys } from "./open-model-spec.ts";

/** A longer source's tokens are estimated from this many rows, evenly spaced. */
const COUNTED_ROWS = 2000;

export interface ModelDescription {
  sources: Record<string, Required<Pick<SourcePreview, "example" | "tokens">>>;
  /** It has no chat template, and its tokenizer begins each text with a token. */
  addsStartToken: boolean;
  /** A reply must first close the template's `<think>`, or name its channel. */
  leadsReplies: boolean;
  /** The template ends a turn with a token that the model does not stop on. */
  endsRepliesOtherwise: boolean;
}

interface Question {
  /** The base's settings. */
  base: unknown;
  rows?: (ProblemRow & { config: string })[];
  solved?: boolean;
  /** Folders that get the tokenizer's files, where they lack them. */
  tokenizerFolders?: string[];
}

export async function describeModel(
  { base, rows = [], solved = true, tokenizerFolders = [] }: Question,
  machine: Machine,
  { home }: Pick<StageData, "home">,
): Promise<ModelDescription> {
  const { model, revision } = namedModel.parse(base);
  const folder = await mkdtemp(join(tmpdir(), "crosstrain-"));
  try {
    const keys = { model: locateModel(model, home), revision, solved, ...(await rowKeys(folder, rows)) };
    const job = { folder, machine, slot: 0, signal: new AbortController().signal, onStep() {} };
    const module = { ...OPEN_MODELS, preload: undefined };
    await runPythonStage(module, { stage: "describe", ...keys }, job, { distributed: false });
    for (const target of tokenizerFolders)
      await cp(join(folder, "tokenizer"), target, { recursive: true, force: false });
    return JSON.parse(await readFile(join(folder, "description.json"), "utf8")) as ModelDescription;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function previewSources(
  settings: SftSettings | GrpoSettings,
  machine: Machine,
  data: StageData,
  [base]: unknown[],
): Promise<SourcePreview[]> {
  const { train, steps, prompts } = settings;
  const samples = [];
  for (const { config } of train) {
    const all = await data.rows(config, "train");
    const stride = Math.ceil(all.length / COUNTED_ROWS);
    const rows = all.filter((_, place) => place % stride === 0).map((row) => ({ ...row, config }));
    samples.push({ config, rows, scale: all.length / rows.length });
  }
  const question = { base, rows: samples.flatMap(({ rows }) => rows), solved: !("samples" in settings) };
  const { sources } = await describeModel(question, machine, data);
  const read = apportion(
    steps * prompts,
    train.map(({ weight }) => weight),
  );
  return samples.map(({ config, scale }, place) => ({
    config,
    example: sources[config]!.example,
    tokens: Math.round(sources[config]!.tokens * scale),
    rowsRead: read[place]!,
  }));
}
