import {
  ANSWER_REASONS,
  type CorpusSource,
  type Family,
  InputError,
  quote,
  type Task,
} from "@crosstrain/core";
import { TRACE_REASONS } from "@crosstrain/dfs";
import type { CatalogDescription, PluginRecord } from "./plugin-record.ts";

/** A family, and where it came from if it is not ours. */
export interface CatalogEntry {
  family: Family;
  plugin?: PluginRecord;
}

/** Tasks too many or too costly to list: each is made when its id is first asked for. */
export interface TaskProvider {
  /** Begins each of its ids, such as `reasoning-gym/`. */
  prefix: string;
  /** Throws `InputError` for an id that it lacks. */
  provide(id: string): Family;
  list(): string[];
}

export interface CatalogParts {
  /** Where two give one id, the first serves. */
  entries: readonly CatalogEntry[];
  providers?: readonly TaskProvider[];
  description?: CatalogDescription;
}

/** Which tasks exist. */
export class Catalog {
  /** Absent when the catalog holds objects that no other process could load. */
  readonly description: CatalogDescription | undefined;
  /** Without those that a provider makes on demand. */
  readonly tasks: readonly Task[];
  readonly sources: readonly CorpusSource[];
  /** What each verdict's `reason` means. The codes are stable; the sentences may be reworded. */
  readonly reasons: Readonly<Record<string, string>>;
  readonly entries: readonly CatalogEntry[];
  readonly providers: readonly TaskProvider[];
  private readonly taskById = new Map<string, Task>();
  private readonly sourceById = new Map<string, CorpusSource>();
  private readonly entryById = new Map<string, CatalogEntry>();

  constructor({ entries, providers = [], description }: CatalogParts) {
    this.entries = entries;
    this.providers = providers;
    this.description = description;
    for (const entry of entries) this.index(entry);
    this.tasks = [...this.taskById.values()];
    this.sources = [...this.sourceById.values()];
    this.reasons = Object.assign(
      {},
      ...entries.map(({ family }) => family.reasons),
      { partial_credit: "The task's own scorer gives the answer less than full marks, but more than none." },
      ANSWER_REASONS,
      TRACE_REASONS,
    );
  }

  private index(entry: CatalogEntry): void {
    const add = <T extends { id: string }>(byId: Map<string, T>, item: T): void => {
      if (!byId.has(item.id)) byId.set(item.id, item);
      if (!this.entryById.has(item.id)) this.entryById.set(item.id, entry);
    };
    for (const task of entry.family.tasks) add(this.taskById, task);
    for (const source of entry.family.sources ?? []) add(this.sourceById, source);
  }

  private providerOf(id: string): TaskProvider | undefined {
    return this.providers.find(({ prefix }) => String(id).startsWith(prefix));
  }

  /** Whether the id is listed here, or is a provider's to answer for. It starts nothing. */
  has(id: string): boolean {
    return this.taskById.has(id) || this.providerOf(id) !== undefined;
  }

  /** `alsoKnown` are named too, when the id is unknown. */
  task(id: string, alsoKnown: readonly { id: string }[] = []): Task {
    const listed = this.taskById.get(id);
    if (listed) return listed;
    const provider = this.providerOf(id);
    if (!provider) {
      const others = this.providers.map(({ prefix }) => `${prefix}<name>`);
      throw unknown("task", id, [...[...alsoKnown, ...this.tasks].map((task) => task.id), ...others]);
    }
    this.index({ family: provider.provide(id) });
    return this.taskById.get(id)!;
  }

  source(id: string): CorpusSource {
    const source = this.sourceById.get(id);
    if (source) return source;
    throw unknown("corpus source", id, [...this.sourceById.keys()]);
  }

  private entryOf(id: string): CatalogEntry {
    if (!this.entryById.has(id)) this.task(id);
    return this.entryById.get(id)!;
  }

  /** Of a task or a corpus source. */
  familyOf(id: string): Family {
    return this.entryOf(id).family;
  }

  /** Changes whenever this task's verdicts may: with its family's revision, and with its plug-in's code. */
  revisionOf(id: string): string {
    const { family, plugin } = this.entryOf(id);
    return `${family.revision ?? 1}${plugin ? `+${plugin.digest}` : ""}`;
  }

  /** The ids that providers have been asked for so far. */
  get provided(): string[] {
    return [...this.taskById.keys()].filter((id) => this.providerOf(id));
  }

  /** The plug-ins that give any of these tasks or corpus sources. */
  pluginsFor(ids: Iterable<string>): PluginRecord[] {
    return [...new Set(Array.from(ids, (id) => this.entryById.get(id)?.plugin ?? []).flat())];
  }

  /** Stops with what to pass, unless the recorded plug-ins' tasks are all here. `needer` is such as "This dataset". */
  requirePlugins(records: readonly PluginRecord[] | undefined, needer: string): void {
    const missing = (records ?? []).filter(({ provides }) => provides.some((id) => !this.entryById.has(id)));
    if (missing.length === 0) return;
    const needs = missing.map(({ name, provides }) => {
      return `${quote(name)}, for ${provides.map((id) => quote(id)).join(", ")}`;
    });
    const flags = missing.map(({ name }) => `--plugin ${quote(name)}`).join(" ");
    throw new InputError(
      `${needer} needs the plug-in ${needs.join(", and the plug-in ")}. A plug-in is code, and runs only when ` +
        `you name it: if you trust it, pass ${flags} with its path, or set CROSSTRAIN_PLUGINS.`,
    );
  }

  /** With tasks that a program passes as objects. One that shares an id with a task here replaces it. */
  withTasks(tasks: readonly Task[]): Catalog {
    if (tasks.length === 0) return this;
    const own = tasks.map((task) => ({ family: { name: task.id, tasks: [task] } }));
    return new Catalog({ entries: [...own, ...this.entries], providers: this.providers });
  }
}

function unknown(noun: string, id: string, known: readonly string[]): InputError {
  return new InputError(
    `Unknown ${noun} ${quote(String(id))}. Use one of: ${known.join(", ")}. ` +
      "For one of your own, name its plug-in with --plugin, under plugins: in a recipe or study, or in CROSSTRAIN_PLUGINS.",
  );
}
