import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { InputError, type ProblemRow, quote, type Split } from "@crosstrain/core";
import { manifestEntries, type ManifestPart, readRows } from "@crosstrain/dataset";
import type { Complain } from "@crosstrain/files";
import { type OwnTask, ownSolution, readOwnTask } from "./own-tasks.ts";
import type { DataUse, GeneratedTask, OwnTaskEntry, ProblemSelection } from "./requests.ts";
import { fingerprint } from "../plan/fingerprint.ts";
import { configNameOf } from "./generated-tasks.ts";
import { type BuildContext, openDataset, openGenerated } from "./open-dataset.ts";
import type { StudyDataset } from "./study-dataset.ts";

type Part = Pick<ManifestPart, "source" | "level" | "baselines">;

/** What a study's stages read: the configs of its dataset, and its own tasks. A stage names either alike. */
export class StudyData {
  constructor(
    /** The study file's folder. */
    readonly home: string,
    readonly ownTasks: ReadonlyMap<string, OwnTask>,
    /** That of `data`, then that of the tasks which the study names itself. */
    private readonly datasets: readonly StudyDataset[] = [],
    readonly catalog: Catalog = DEFAULT_CATALOG,
  ) {}

  /** The one whose vocabulary the small GPT takes. */
  get dataset(): StudyDataset {
    if (this.datasets[0]) return this.datasets[0];
    throw new InputError("This study needs a dataset. Give `data`: a recipe or a dataset folder.");
  }

  private datasetOf(config: string): StudyDataset {
    return this.datasets.find((dataset) => dataset.has(config)) ?? this.dataset;
  }

  /** The hash of a split that a study file names. Undefined only for an optional one. */
  require(use: DataUse, complain: Complain): string | undefined {
    const { key, config, split, holds } = use;
    const task = this.ownTasks.get(config);
    if (!task) {
      if (this.datasets.length === 0) {
        throw complain(key, `names ${quote(config)}, which is not under tasks, and the study has no data.`);
      }
      if (holds !== "prompts" && this.datasetOf(config) !== this.dataset) {
        throw complain(
          key,
          `names ${config}, but the small GPT knows only the tokens of the study's data. Add the task to that recipe, or use a small-gpt base.`,
        );
      }
      return this.datasetOf(config).require(use, complain)?.sha256;
    }
    if (holds !== "prompts") {
      throw complain(
        key,
        `names the own task ${config}, which needs a language model: a small-gpt, model or endpoint base.`,
      );
    }
    if (!task.splits[split] && !use.optional)
      throw complain(key, `needs ${split} rows. Give tasks.${config}.${split}.`);
    return task.splits[split]?.hash;
  }

  /** As the hash that `require` gives, but blind to an own task's reward. */
  rowsHash(config: string, split: Split): string | undefined {
    const own = this.ownTasks.get(config)?.splits[split];
    return own ? fingerprint(own.rows) : this.datasetOf(config).split(config, split)?.sha256;
  }

  /** The catalog's tasks or corpus sources that a split holds. */
  sources(config: string, split: Split): string[] {
    if (this.ownTasks.has(config)) return [];
    const dataset = this.datasetOf(config);
    const ids = new Set(dataset.split(config, split)?.parts.map(({ source }) => source));
    return [...ids];
  }

  /** The revision of each verifier that scores a split. It refuses a task that the catalog lacks. */
  verifiers(config: string, split: Split): [task: string, revision: string][] {
    return this.sources(config, split).map((id) => {
      const needed = this.datasetOf(config).manifest.plugins?.filter(({ provides }) => provides.includes(id));
      if (!this.catalog.has(id)) this.catalog.requirePlugins(needed, "This study's dataset");
      return [id, this.catalog.revisionOf(id)];
    });
  }

  has(config: string): boolean {
    return this.ownTasks.has(config) || this.datasets.some((dataset) => dataset.has(config));
  }

  /** The `settings` that a config's recipe gives. */
  recipeSettings(config: string): Record<string, unknown> {
    const { configs } = this.datasetOf(config).manifest.recipe as {
      configs?: Record<string, { settings?: object }>;
    };
    return { ...configs?.[configNameOf(config)]?.settings };
  }

  /** Imported problems keep the split that they came in, so a generator's train split may hold them too. */
  async importedHeldOutIds(): Promise<string[]> {
    const ids = new Set<string>();
    for (const { name, config, split } of this.datasets.flatMap(({ manifest }) =>
      manifestEntries(manifest),
    )) {
      if (config.imported && config.kind === "problems" && split !== "train")
        for (const row of await this.rows(name, split)) ids.add(row.extra_info.id);
    }
    return [...ids];
  }

  rowCount(config: string, split: Split): number {
    const own = this.ownTasks.get(config);
    return (own ? own.splits[split]?.rows.length : this.datasetOf(config).split(config, split)?.rows) ?? 0;
  }

  async checkUsedFiles(): Promise<void> {
    for (const dataset of this.datasets) await dataset.checkUsedFiles();
  }

  /** The tasks and levels in a split. */
  parts(config: string, split: Split): Part[] {
    const own = this.ownTasks.get(config)?.splits[split];
    if (!own) return this.datasetOf(config).split(config, split)!.parts;
    const levels = new Set(own.rows.map(({ extra_info }) => extra_info.level));
    return [...levels].map((level) => ({ source: config, level, baselines: {} }));
  }

  async rows(config: string, split: Split): Promise<readonly ProblemRow[]> {
    const own = this.ownTasks.get(config)?.splits[split];
    if (own) return own.rows;
    const rows: ProblemRow[] = [];
    const { folder } = this.datasetOf(config);
    for await (const row of readRows(folder, { config: configNameOf(config), split }))
      rows.push(row as ProblemRow);
    return rows;
  }

  /** As `rows`, with an own task's `solution` column in place. */
  async solvedRows(config: string, split: Split): Promise<readonly ProblemRow[]> {
    const rows = await this.rows(config, split);
    return this.ownTasks.has(config) ? rows.map((row) => ({ ...row, solution: ownSolution(row) })) : rows;
  }

  /** Undefined for an own task, and for a dataset that was built in other formats. */
  arrowFiles(config: string, split: Split): string[] | undefined {
    if (this.ownTasks.has(config)) return undefined;
    const dataset = this.datasetOf(config);
    return dataset.manifest.formats.includes("arrow") ? dataset.files(config, split, "arrow") : undefined;
  }

  /** In characters. Both are 0 for a split that the config lacks. */
  lengths(config: string, split: Split, column: "prompt" | "solution"): { mean: number; max: number } {
    const own = this.ownTasks.get(config);
    if (!own) return this.datasetOf(config).split(config, split)?.lengths[column] ?? { mean: 0, max: 0 };
    const lengths = (own.splits[split]?.rows ?? []).map((row) =>
      column === "solution"
        ? ownSolution(row).length
        : row.prompt.map(({ content }) => content).join().length,
    );
    return {
      mean: lengths.reduce((sum, length) => sum + length / lengths.length, 0),
      max: lengths.reduce((most, length) => Math.max(most, length), 0),
    };
  }

  /** A problem that repeats, or that two selections share, comes once. */
  async select(selections: readonly ProblemSelection[]): Promise<ProblemRow[]> {
    const chosen = new Map<string, ProblemRow>();
    for (const { config, split, level, problems = Infinity } of selections) {
      const taken = new Map<string, number>();
      for (const row of await this.rows(config, split)) {
        const count = taken.get(row.extra_info.level) ?? 0;
        if ((level && row.extra_info.level !== level) || count >= problems) continue;
        taken.set(row.extra_info.level, count + 1);
        const key = `${row.data_source} ${row.extra_info.id}`;
        if (!chosen.has(key)) chosen.set(key, row);
      }
    }
    return [...chosen.values()];
  }
}

export interface DataSources {
  /** The study file's folder, at which its paths start. */
  home: string;
  /** A recipe, or a dataset folder. A study that names all its tasks itself has none. */
  dataPath?: string;
  tasks: OwnTaskEntry[];
  generated: GeneratedTask[];
}

export async function openData(
  { home, dataPath, tasks, generated }: DataSources,
  context: BuildContext,
): Promise<StudyData> {
  const ownTasks = new Map<string, OwnTask>();
  for (const entry of tasks) ownTasks.set(entry.name, await readOwnTask(entry, home, context.onNotice));
  const datasets = dataPath === undefined ? [] : [await openDataset(dataPath, context)];
  const configs = datasets[0]?.manifest.configs ?? {};
  const clash =
    tasks.find(({ name }) => Object.hasOwn(configs, name)) ??
    generated.find(({ name }) => datasets[0]?.has(name));
  if (clash) throw clash.complain([], "is also a config of the dataset. Give the task another name.");
  if (generated.length > 0) datasets.push(await openGenerated(generated, context));
  return new StudyData(home, ownTasks, datasets, context.catalog);
}
