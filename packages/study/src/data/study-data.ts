import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { InputError, type ProblemRow, quote, type Split } from "@crosstrain/core";
import { type ManifestPart, readRows } from "@crosstrain/dataset";
import type { Complain } from "@crosstrain/files";
import { type OwnTask, readOwnTask } from "./own-tasks.ts";
import type { DataUse, OwnTaskEntry, ProblemSelection } from "./requests.ts";
import { openDataset, type StudyDataset } from "./study-dataset.ts";

type Part = Pick<ManifestPart, "source" | "level" | "baselines">;

/** What a study's stages read: the configs of its dataset, and its own tasks. A stage names either alike. */
export class StudyData {
  constructor(
    /** The study file's folder. */
    readonly home: string,
    readonly ownTasks: ReadonlyMap<string, OwnTask>,
    private readonly built?: StudyDataset,
    readonly catalog: Catalog = DEFAULT_CATALOG,
  ) {}

  get dataset(): StudyDataset {
    if (this.built) return this.built;
    throw new InputError("This study needs a dataset. Give `data`: a recipe or a dataset folder.");
  }

  /** The hash of a split that a study file names. Undefined only for an optional one. */
  require(use: DataUse, complain: Complain): string | undefined {
    const { key, config, split, holds } = use;
    const task = this.ownTasks.get(config);
    if (!task) {
      if (this.built) return this.built.require(use, complain)?.sha256;
      throw complain(key, `names ${quote(config)}, which is not under tasks, and the study has no data.`);
    }
    if (holds !== "prompts") {
      throw complain(
        key,
        `names the own task ${config}, which needs a language model: a model or endpoint base.`,
      );
    }
    if (!task.splits[split]) throw complain(key, `needs ${split} rows. Give tasks.${config}.${split}.`);
    return task.splits[split].hash;
  }

  async checkUsedFiles(): Promise<void> {
    await this.built?.checkUsedFiles();
  }

  /** The tasks and levels in a split. */
  parts(config: string, split: Split): Part[] {
    const own = this.ownTasks.get(config)?.splits[split];
    if (!own) return this.dataset.split(config, split)!.parts;
    const levels = new Set(own.rows.map(({ extra_info }) => extra_info.level));
    return [...levels].map((level) => ({ source: config, level, baselines: {} }));
  }

  async rows(config: string, split: Split): Promise<readonly ProblemRow[]> {
    const own = this.ownTasks.get(config)?.splits[split];
    if (own) return own.rows;
    const rows: ProblemRow[] = [];
    for await (const row of readRows(this.dataset.folder, { config, split })) rows.push(row as ProblemRow);
    return rows;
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

export async function openData(
  { home, dataPath, tasks }: { home: string; dataPath?: string; tasks: OwnTaskEntry[] },
  options: { out: string; onNotice: (message: string) => void },
): Promise<StudyData> {
  const ownTasks = new Map<string, OwnTask>();
  for (const entry of tasks) ownTasks.set(entry.name, await readOwnTask(entry, home, options.onNotice));
  const dataset = dataPath === undefined ? undefined : await openDataset(dataPath, options);
  const clash = tasks.find(({ name }) => dataset && Object.hasOwn(dataset.manifest.configs, name));
  if (clash) throw clash.complain([], "is also a config of the dataset. Give the task another name.");
  return new StudyData(home, ownTasks, dataset);
}
