import type { DataUse, GeneratedTask, ProblemSelection, StageData } from "@crosstrain/backends";
import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { InputError, type ProblemRow, quote, type Split, SPLITS } from "@crosstrain/core";
import { isUnscoredSource, manifestEntries } from "@crosstrain/dataset";
import { type Complain, fingerprint } from "@crosstrain/files";
import type { FileTask } from "./file-source.ts";
import { configNameOf } from "./generated-tasks.ts";
import type { StudyDataset } from "./study-dataset.ts";
import type { Part, StudySource, StudySplit } from "./study-source.ts";

export interface DataSources {
  /** The study file's folder, at which its paths start. */
  home: string;
  /** A recipe, or a dataset folder. A study that names all its tasks itself has none. */
  dataPath?: string;
  tasks: FileTask[];
  generated: GeneratedTask[];
}

/** Every source that a study's stages can name. `StageData` documents what they may ask. */
export class StudyData implements StageData {
  private readonly byName: Map<string, StudySource>;
  private readonly loaded = new Map<StudySplit, Promise<ProblemRow[]>>();

  constructor(
    readonly home: string,
    sources: Iterable<StudySource>,
    /** That of `data`, then that of the tasks which the study names itself. */
    private readonly datasets: readonly StudyDataset[] = [],
    readonly catalog: Catalog = DEFAULT_CATALOG,
  ) {
    this.byName = new Map(Array.from(sources, (source) => [source.name, source]));
  }

  /** With these in place of the sources of their names. */
  with(sources: StudySource[]): StudyData {
    return new StudyData(this.home, [...this.byName.values(), ...sources], this.datasets, this.catalog);
  }

  source(config: string): StudySource | undefined {
    const dataset = this.byName.has(config) ? undefined : this.datasetOf(config);
    if (dataset) this.byName.set(config, dataset.source(config));
    return this.byName.get(config);
  }

  private datasetOf(config: string): StudyDataset | undefined {
    return this.datasets.find((dataset) => dataset.has(config));
  }

  private split(config: string, split: Split): StudySplit | undefined {
    return this.source(config)?.splits[split];
  }

  get dataset(): StageData["dataset"] & { folder: string } {
    const [first] = this.datasets;
    if (!first)
      throw new InputError("This study needs a dataset. Give `data`: a recipe or a dataset folder.");
    return {
      folder: first.folder,
      tokenizerFile: first.tokenizerFile,
      manifest: first.manifest,
      files: (config, split, format) => this.arrowFiles(config, split) ?? first.files(config, split, format),
    };
  }

  get scorers(): ReadonlyMap<string, string> {
    return new Map([...this.byName].flatMap(([name, { scorer }]) => (scorer ? [[name, scorer]] : [])));
  }

  get rewardFiles(): string[] {
    return [...new Set([...this.byName.values()].flatMap(({ rewardFiles = [] }) => rewardFiles))];
  }

  isScored(config: string): boolean {
    const source = this.source(config);
    if (source?.origin === "files") return source.scorer !== undefined;
    return !source || SPLITS.some((split) => this.sources(config, split).length > 0);
  }

  has(config: string): boolean {
    return this.source(config) !== undefined;
  }

  /** The hash of a split that a study file names. Undefined only for an optional one. */
  require(use: DataUse, complain: Complain): string | undefined {
    const { key, config, split, holds, optional } = use;
    const source = this.source(config);
    const isFiles = source?.origin === "files";
    if (source && holds !== "prompts" && (isFiles || this.datasetOf(config) !== this.datasets[0])) {
      const fix = isFiles
        ? "Use a small-gpt, model or endpoint base"
        : "Add the task to that recipe, or use a small-gpt base";
      throw complain(
        key,
        `names ${config}, but a model from pretrain knows only the tokens of the study's data. ${fix}.`,
      );
    }
    if (source?.kind !== (holds === "corpus" ? "corpus" : "problems")) {
      throw (
        this.datasets[0]?.refuse(use, complain) ??
        complain(key, `names ${quote(config)}, which is not under tasks, and the study has no data.`)
      );
    }
    if (source.splits[split] || optional) return source.splits[split]?.hash;
    const fix = isFiles ? `Give it a file for ${split}` : "Add them to the recipe";
    throw complain(key, `needs ${split} rows of ${config}, which has none. ${fix}.`);
  }

  /** As the hash that `require` gives, but blind to a user's reward, whose ground truth holds the solution too. */
  async rowsHash(config: string, split: Split): Promise<string | undefined> {
    if (!this.source(config)?.scorer?.includes(":")) return this.split(config, split)?.hash;
    return fingerprint((await this.rows(config, split)).map((row) => ({ ...row, solution: "" })));
  }

  sources(config: string, split: Split): string[] {
    if (this.source(config)?.origin === "files") return [];
    return [...new Set(this.split(config, split)?.parts.map(({ source }) => source))].filter(
      (id) => !isUnscoredSource(id),
    );
  }

  /** The revision of each verifier that scores a split. It refuses a task that the catalog lacks. */
  verifiers(config: string, split: Split): [task: string, revision: string][] {
    const scorer = this.source(config)?.scorer;
    return (scorer && !scorer.includes(":") ? [scorer] : this.sources(config, split)).map((id) => {
      const needed = this.datasetOf(config)?.manifest.plugins?.filter(({ provides }) =>
        provides.includes(id),
      );
      if (!this.catalog.has(id)) this.catalog.requirePlugins(needed, "This study's dataset");
      return [id, this.catalog.revisionOf(id)];
    });
  }

  recipeSettings(config: string): Record<string, unknown> {
    const recipe = this.datasetOf(config)?.manifest.recipe as
      { configs?: Record<string, { settings?: object }> } | undefined;
    return { ...recipe?.configs?.[configNameOf(config)]?.settings };
  }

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
    return this.split(config, split)?.rows ?? 0;
  }

  parts(config: string, split: Split): Part[] {
    return this.split(config, split)?.parts ?? [];
  }

  async rows(config: string, split: Split): Promise<readonly ProblemRow[]> {
    const found = this.split(config, split);
    if (!found) return [];
    const load = async (): Promise<ProblemRow[]> => {
      const rows: ProblemRow[] = [];
      for await (const row of found.read()) rows.push(row as ProblemRow);
      return rows;
    };
    if (!this.loaded.has(found)) this.loaded.set(found, load());
    return this.loaded.get(found)!;
  }

  arrowFiles(config: string, split: Split): string[] | undefined {
    return this.split(config, split)?.arrowFiles;
  }

  lengths(config: string, split: Split, column: "prompt" | "solution"): { mean: number; max: number } {
    return this.split(config, split)?.lengths[column] ?? { mean: 0, max: 0 };
  }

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
