import type { Catalog, CatalogOptions } from "@crosstrain/catalog";
import { InputError, type OnProgress, quote } from "@crosstrain/core";
import { type TextOptions, writeOutput } from "@crosstrain/files";
import { openCatalog } from "@crosstrain/plugins";
import type { Advice } from "./advice.ts";
import { datasetCatalogue } from "./dataset-catalogue.ts";
import type { EvidenceLine, StepsEvidence } from "./evidence.ts";
import { withFiles } from "./file-catalogue.ts";
import { generatedCatalogue } from "./generated-catalogue.ts";
import { gradeRollouts } from "./grade-rollouts.ts";
import type { Catalogue, Selection } from "./selection.ts";
import { Tally } from "./tally.ts";
import { type AdviseOptions, checkAdviseOptions, weighEvidence } from "./weigh-evidence.ts";

/**
 * A name is a data file, or a task or corpus source, with a level or without: `sat/trace`, `omega/gcd:easy`, `sat/snippet`.
 * With `dataset` it can also be a config, or one source within it: `no-dfs`, `with-dfs:countdown/trace`.
 */
export interface DataAdviseOptions extends AdviseOptions, CatalogOptions, TextOptions {
  /** Names of the training data that the target already has. Default: none, as in RL. */
  trainedOn?: readonly string[];
  /** A built dataset's folder. Default: generate problems. */
  dataset?: string;
  /** Files of the base model's rollout rows. */
  rollouts?: readonly string[];
  /** Problems to generate for each name (default 2,000), or rows to read of each task and level (default all). */
  count?: number;
  /** Of generated problems. Default 0. */
  seed?: number;
  /** Also read unmarked final answers in the rollouts. */
  lenient?: boolean;
  /** The task of rollout rows that name none. */
  task?: string;
  /** A file to write the derived evidence to, as `adviseFromEvidence` reads it. */
  saveEvidence?: string;
  onProgress?: OnProgress;
}

const DEFAULT_COUNT = 2000;
const ROWS_PER_PROGRESS = 500;

interface Reading extends Omit<StepsEvidence, "steps"> {
  selection: Selection;
}

async function catalogueFor(
  { dataset, count, seed = 0 }: DataAdviseOptions,
  catalog: Catalog,
): Promise<Catalogue> {
  if (count !== undefined && !(Number.isInteger(count) && count >= 1)) {
    throw new InputError(`The count is ${count}. Give a whole number of 1 or more.`);
  }
  return dataset === undefined
    ? generatedCatalogue({ count: count ?? DEFAULT_COUNT, seed, catalog })
    : datasetCatalogue({ folder: dataset, count: count ?? Infinity, catalog });
}

async function* readSteps(
  readings: readonly Reading[],
  onProgress?: OnProgress,
): AsyncGenerator<EvidenceLine> {
  const total = readings.reduce((sum, { selection }) => sum + selection.rows, 0);
  let done = 0;
  for (const { task, role, selection } of readings) {
    for await (const steps of selection.read()) {
      if (done++ % ROWS_PER_PROGRESS === 0) onProgress?.({ label: selection.name, done, total });
      yield steps ? { task, role, steps } : { task, role: "unlabelled" };
    }
  }
}

/** Ranks the candidates for a target, from the steps that our solvers take on generated or stored problems. */
export async function adviseFromData(options: DataAdviseOptions): Promise<Advice> {
  const { trainedOn = [], rollouts: files = [], lenient, task, encoding, saveEvidence } = options;
  checkAdviseOptions(options);
  const catalog = await openCatalog(options);
  const named = [options.target, ...(options.candidates ?? []), ...trainedOn];
  const catalogue = await withFiles(await catalogueFor(options, catalog), named, encoding);
  const target = catalogue.select(options.target);
  if (target.tasks.length === 0) {
    throw new InputError(
      `${quote(target.name)} is corpus text. The target must be problems with full solutions.`,
    );
  }
  const names = options.candidates?.length
    ? options.candidates
    : catalogue.alternativesTo(target).filter((name) => !trainedOn.includes(name));
  if (names.length === 0)
    throw new InputError(`There is no task but ${quote(target.name)}'s own. Name a candidate.`);
  const select = (some: readonly string[]): Selection[] =>
    [...new Set(some)].map((name) => catalogue.select(name));
  const candidates = select(names);
  if (files.length === 0 && (target.isFile || candidates.every(({ isFile }) => isFile))) {
    throw new InputError(
      "Files have no step labels, so none of the three criteria can be judged. Give the base model's --rollouts on " +
        "the candidates, or your own labels as --evidence. To measure the effect, run a study.",
    );
  }
  const readings: Reading[] = [
    { task: target.name, role: "reference", selection: target },
    ...select(trainedOn).map((selection): Reading => ({ task: target.name, role: "training", selection })),
    ...candidates.map((selection): Reading => ({ task: selection.name, role: "training", selection })),
  ];

  const warnings: string[] = [];
  // Rollouts come first, so that a bad file fails before the long part.
  const sources: AsyncIterable<EvidenceLine>[] = [
    gradeRollouts({
      files,
      candidates,
      reading: { task, encoding, scorers: catalogue.scorers, scoring: { lenient, catalog } },
      warn: (warning) => warnings.push(warning),
    }),
    readSteps(readings, options.onProgress),
  ];
  const tally = new Tally(target.name);
  if (saveEvidence === undefined) {
    for (const source of sources) for await (const line of source) tally.add(line);
  } else {
    await writeOutput(saveEvidence, talliedText(sources, tally));
  }
  const advice = weighEvidence(tally, options);
  return { ...advice, warnings: [...warnings, ...advice.warnings] };
}

const CHUNK_LENGTH = 2 ** 16;

/** The lines as JSON, each added to the tally on its way to the file. */
async function* talliedText(
  sources: readonly AsyncIterable<EvidenceLine>[],
  tally: Tally,
): AsyncGenerator<string> {
  let chunk = "";
  for (const source of sources) {
    for await (const line of source) {
      tally.add(line);
      chunk += `${JSON.stringify(line)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = "";
    }
  }
  yield chunk;
}
