import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { type CorpusRow, InputError, type ProblemRow, quote, type Split, SPLITS } from "@crosstrain/core";
import {
  isFileSource,
  type Manifest,
  type ManifestPart,
  pluginsOf,
  readManifest,
  readRows,
} from "@crosstrain/dataset";
import { located } from "./located.ts";
import { type Catalogue, levelIn, type Selection, splitName } from "./selection.ts";

/** Some or all of the parts of one config's split. */
interface Slice {
  config: string;
  isCorpus: boolean;
  split: Split;
  parts: ManifestPart[];
}

export interface DatasetReading {
  folder: string;
  /** The most rows to read of each task or corpus source, at each level, in a config. */
  count: number;
  catalog: Catalog;
}

/** Each config's training split; or, where it has none, the first that it has. */
function slicesOf({ configs }: Manifest): Slice[] {
  return Object.entries(configs).flatMap(([config, { kind, splits }]) => {
    const split = SPLITS.find((name) => (splits[name]?.rows ?? 0) > 0);
    return split ? [{ config, isCorpus: kind === "corpus", split, parts: splits[split]!.parts }] : [];
  });
}

function narrowed(slice: Slice, keeps: (part: ManifestPart) => boolean): Slice {
  return { ...slice, parts: slice.parts.filter(keeps) };
}

function sourcesOf(slices: readonly Slice[]): string[] {
  return [...new Set(slices.flatMap(({ parts }) => parts.map(({ source }) => source)))];
}

function slicesNamed(name: string, all: readonly Slice[], folder: string): Slice[] {
  const [head, tail] = splitName(name);
  const config = all.find((slice) => slice.config === head);
  if (config) {
    const slice = narrowed(config, ({ source }) => tail === undefined || source === tail);
    if (slice.parts.length > 0) return [slice];
    throw new InputError(
      `${folder}: the config ${head} has no ${quote(tail!)}. Use one of: ${sourcesOf([config]).join(", ")}.`,
    );
  }
  if (!sourcesOf(all).includes(head)) {
    const names = [...all.map((slice) => slice.config), ...sourcesOf(all)];
    throw new InputError(`${folder} has no config or task ${quote(head)}. Use one of: ${names.join(", ")}.`);
  }
  const level = levelIn(name);
  const isWanted = (part: ManifestPart): boolean => part.source === head && (!level || part.level === level);
  const holders = all.filter(({ parts }) => parts.some(isWanted));
  if (holders.length === 0) throw new InputError(`${folder} has no ${level} problems of ${head}.`);
  // Mixes and corpora repeat the rows of the task's own configs, so they are only a last resort.
  const problems = holders.filter(({ isCorpus }) => !isCorpus);
  const own = problems.filter((slice) => sourcesOf([slice]).length === 1);
  return (own.length > 0 ? own : [problems[0] ?? holders[0]!]).map((slice) => narrowed(slice, isWanted));
}

function stepsOfRow(row: ProblemRow | CorpusRow, catalog: Catalog): string[] | null {
  if ("text" in row) return catalog.source(row.source).steps?.(row.text) ?? null;
  // Which steps a limit on tokens leaves depends on the model.
  if (isFileSource(row.data_source) || row.horizon?.tokens) return null;
  const task = catalog.task(row.data_source);
  if (!task.steps) return null;
  let problem: unknown;
  try {
    const prompt = row.prompt.findLast(({ role }) => role === "user")?.content ?? "";
    problem = task.recall ? task.recall(prompt, row.reward_model.ground_truth) : task.parse(prompt);
  } catch (error) {
    // A task that ships reads any prompt of its own, so the row is damaged. Another need not read prompts at all.
    if (error instanceof InputError && !DEFAULT_CATALOG.has(task.id)) return null;
    throw error;
  }
  return task.steps(problem, row.solution);
}

async function* readSlice(
  slice: Slice,
  { folder, count, catalog }: DatasetReading,
): AsyncGenerator<string[] | null> {
  const { config, split } = slice;
  const quotas = slice.parts.map((part) => ({ ...part, left: Math.min(part.rows, count) }));
  let index = -1;
  for await (const row of readRows(folder, { config, split })) {
    index++;
    const [source, level] =
      "text" in row ? [row.source] : [row.data_source, row.extra_info.level || undefined];
    const quota = quotas.find((part) => part.source === source && part.level === level && part.left > 0);
    if (!quota) continue;
    quota.left--;
    const steps = located(`${folder}: ${config}/${split}, row ${index}`, () => stepsOfRow(row, catalog));
    if (steps === null) quota.left = 0;
    yield steps;
    if (quotas.every(({ left }) => left === 0)) return;
  }
}

/** Names are a config, one source within a config, or a task: `no-dfs`, `with-dfs:countdown/trace`, `omega/gcd:easy`. */
export async function datasetCatalogue(reading: DatasetReading): Promise<Catalogue> {
  const manifest = await readManifest(reading.folder);
  reading.catalog.requirePlugins(pluginsOf(manifest), `The dataset ${reading.folder}`);
  const all = slicesOf(manifest);
  return {
    select(name): Selection {
      const slices = slicesNamed(name, all, reading.folder);
      return {
        name,
        tasks: slices.flatMap(({ isCorpus, parts }) =>
          isCorpus ? [] : parts.map(({ source, level }) => ({ id: source, level })),
        ),
        rows: slices
          .flatMap(({ parts }) => parts)
          .reduce((sum, { rows }) => sum + Math.min(rows, reading.count), 0),
        async *read() {
          for (const slice of slices) yield* readSlice(slice, reading);
        },
      };
    },
    alternativesTo: (target) =>
      all
        .filter(
          ({ parts }) =>
            !parts.some(
              ({ source }) => !isFileSource(source) && target.tasks.some(({ id }) => id === source),
            ),
        )
        .map(({ config }) => config)
        .filter((config) => config !== target.name),
  };
}
