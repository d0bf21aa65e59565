import {
  type CorpusRow,
  InputError,
  type ProblemRow,
  quote,
  type Split,
  SPLITS,
  type Task,
} from "@crosstrain/core";
import { type Manifest, type ManifestPart, readManifest, readRows } from "@crosstrain/dataset";
import { findCorpusSource, findTask } from "@crosstrain/rewards";
import { located } from "./located.ts";
import { type Catalogue, levelIn, type Selection, splitName, withSteps } from "./selection.ts";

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
  tasks: readonly Task[];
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

function stepsOfRow(row: ProblemRow | CorpusRow, tasks: readonly Task[]): string[] {
  if ("text" in row) return withSteps(findCorpusSource(row.source)).steps(row.text);
  const task = withSteps(findTask(row.data_source, tasks));
  const prompt = row.prompt.findLast(({ role }) => role === "user")?.content ?? "";
  return task.steps(task.parse(prompt), row.solution);
}

async function* readSlice(slice: Slice, { folder, count, tasks }: DatasetReading): AsyncGenerator<string[]> {
  const { config, split } = slice;
  const quotas = slice.parts.map((part) => ({ ...part, left: Math.min(part.rows, count) }));
  let index = -1;
  for await (const row of readRows(folder, { config, split })) {
    index++;
    const [source, level] = "text" in row ? [row.source] : [row.data_source, row.extra_info.level];
    const quota = quotas.find((part) => part.source === source && part.level === level && part.left > 0);
    if (!quota) continue;
    quota.left--;
    yield located(`${folder}: ${config}/${split}, row ${index}`, () => stepsOfRow(row, tasks));
    if (quotas.every(({ left }) => left === 0)) return;
  }
}

/** Names are a config, one source within a config, or a task: `no-dfs`, `with-dfs:countdown/trace`, `omega/gcd:easy`. */
export async function datasetCatalogue(reading: DatasetReading): Promise<Catalogue> {
  const all = slicesOf(await readManifest(reading.folder));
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
        .filter(({ parts }) => !parts.some(({ source }) => target.tasks.some(({ id }) => id === source)))
        .map(({ config }) => config),
  };
}
