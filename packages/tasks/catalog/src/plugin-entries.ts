/** Turns what a plug-in exports into catalog entries, whose faults name the plug-in. */
import {
  type CorpusSource,
  FailureError,
  type Family,
  InputError,
  messageOf,
  quote,
  type Task,
  type Verdict,
} from "@crosstrain/core";
import type { CatalogEntry } from "./catalog.ts";
import type { PluginRecord } from "./plugin-record.ts";
import { REASONING_GYM } from "./python-tasks.ts";
import { repeatable } from "./repeatable.ts";

type Members = Record<string, unknown>;
/** Runs each call of the plug-in's code. */
type Around = (work: () => unknown) => unknown;

const ID = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_./+-]*$/u;
/** A task that only scores may leave these out. */
const NEEDED_TO_BUILD = ["generate", "canonical", "size", "prompt", "parse", "groundTruth", "solve"];
/** These are handed other people's text, and refuse it by throwing `InputError`. */
const READERS = new Set(["score", "parse", "recall", "check", "searchTree"]);

const isObject = (value: unknown): value is Members => typeof value === "object" && value !== null;

/** One NaN spoils a whole batch's gradient, and one extra key crashes a trainer's validation. */
export function checkedVerdict(owner: string, verdict: Partial<Verdict> | undefined): Verdict {
  const { score, acc, reason, at } = verdict ?? {};
  const isReason = typeof reason === "string" && !reason.includes("\n");
  if (!Number.isFinite(score) || (acc !== 0 && acc !== 1) || !isReason || !Number.isInteger(at)) {
    throw new InputError(
      `${owner} must return a finite score, an acc of 0 or 1, a reason and a whole offset at.`,
    );
  }
  return { score: score!, acc, reason, at: at! };
}

/** With a class's methods and getters too. */
function memberNames(object: object): string[] {
  const above = Object.getPrototypeOf(object) as object | null;
  if (!above) return [];
  return [...Object.getOwnPropertyNames(object), ...memberNames(above)].filter(
    (name) => name !== "constructor",
  );
}

/** A copy whose functions say whose fault an error is. */
function blaming(original: object, owner: string, around: Around): Members {
  const members = memberNames(original).map((name): [string, unknown] => {
    const member = (original as Members)[name];
    if (typeof member !== "function") return [name, member];
    const guarded = (...given: unknown[]): unknown => {
      try {
        return around(() => member.apply(original, given));
      } catch (error) {
        if (error instanceof InputError && READERS.has(name)) throw error;
        throw new FailureError(`${owner} failed in ${name}: ${messageOf(error)}`, { cause: error });
      }
    };
    return [name, guarded];
  });
  return Object.fromEntries(members);
}

function checkId(item: unknown, plugin: string): asserts item is Members & { id: string } {
  if (isObject(item) && typeof item.id === "string" && ID.test(item.id)) return;
  throw new InputError(
    `The plug-in ${quote(plugin)} exports something that is neither a task nor a family. A task has an id of ` +
      `letters, digits and "_./+-", such as "mine/sum", and a score function. A family has a name and a list of tasks.`,
  );
}

function pluginTask(item: unknown, plugin: string, around: Around): Task {
  checkId(item, plugin);
  const owner = `The task ${quote(item.id)} of the plug-in ${quote(plugin)}`;
  if (typeof item.score !== "function") throw new InputError(`${owner} has no score function.`);
  if (item.ladder !== undefined && !(Array.isArray(item.ladder) && item.ladder.every(isObject)))
    throw new InputError(`${owner} has a ladder that is not a list of settings, such as [{ terms: 2 }].`);
  const missing = NEEDED_TO_BUILD.filter((name) => typeof item[name] !== "function");
  const refuse = (): never => {
    throw new InputError(
      `${owner} can only score. To make or read problems it needs: ${missing.join(", ")}.`,
    );
  };
  const task = blaming(item, owner, around) as Partial<Task> & Pick<Task, "score">;
  const baselines = Object.entries(task.baselines ?? {}).map(([name, baseline]) => [
    name,
    blaming(baseline, `${owner}, in its baseline ${quote(name)},`, around),
  ]);
  return {
    problemKind: item.id,
    ability: "other",
    settings: {},
    levels: { easy: {}, hard: {} },
    ...task,
    ...Object.fromEntries(missing.map((name) => [name, refuse])),
    baselines: Object.fromEntries(baselines),
    score: (groundTruth, completion, options) =>
      checkedVerdict(owner, task.score(groundTruth, completion, options)),
  } as Task;
}

function pluginSource(item: unknown, plugin: string, around: Around): CorpusSource {
  checkId(item, plugin);
  return blaming(
    item,
    `The source ${quote(item.id)} of the plug-in ${quote(plugin)}`,
    around,
  ) as unknown as CorpusSource;
}

function pluginFamily(item: unknown, plugin: string, around: Around): Family {
  if (!isObject(item) || !Array.isArray(item.tasks)) {
    const task = pluginTask(item, plugin, around);
    return { name: task.id, tasks: [task] };
  }
  const family = item as unknown as Family;
  return {
    ...family,
    name: family.name ?? plugin,
    tasks: family.tasks.map((task) => pluginTask(task, plugin, around)),
    sources: family.sources?.map((source) => pluginSource(source, plugin, around)),
  };
}

/** The families in a JavaScript plug-in's default export. */
export function pluginFamilies(
  exported: unknown,
  plugin: string,
  around: Around = (work) => work(),
): Family[] {
  const items: unknown[] = Array.isArray(exported) ? exported : exported === undefined ? [] : [exported];
  if (items.length > 0) return items.map((item) => pluginFamily(item, plugin, around));
  throw new InputError(
    `The plug-in ${quote(plugin)} gives no task. Its default export must be a list of tasks or families, ` +
      'as in "export default [myTask]".',
  );
}

/** The entries with a plug-in's added. Refuses an id that is taken, since it would change scores in silence. */
export function withPlugin(
  entries: readonly CatalogEntry[],
  families: readonly Family[],
  { name, digest }: Omit<PluginRecord, "provides">,
): CatalogEntry[] {
  if (entries.some(({ plugin }) => plugin?.digest === digest)) return [...entries];
  const idsOf = (family: Family, kind: "tasks" | "sources"): string[] =>
    family[kind]?.map(({ id }) => id) ?? [];
  const provides = new Set<string>();
  for (const kind of ["tasks", "sources"] as const) {
    const ids = families.flatMap((family) => idsOf(family, kind));
    for (const [index, id] of ids.entries()) {
      const holder = entries.find(({ family }) => idsOf(family, kind).includes(id));
      const other = holder?.plugin ? `the plug-in ${quote(holder.plugin.name)}` : "crosstrain";
      if (holder || ids.indexOf(id) < index) {
        const clash = holder ? `, which ${other} already has` : " twice";
        throw new InputError(
          `The plug-in ${quote(name)} gives the id ${quote(id)}${clash}. Give it another id.`,
        );
      }
      if (id.startsWith(REASONING_GYM)) {
        throw new InputError(
          `The plug-in ${quote(name)} gives the id ${quote(id)}, and ids that begin so are taken.`,
        );
      }
      provides.add(id);
    }
  }
  const plugin = { name, digest, provides: [...provides] };
  const added = families.map((family) => ({
    family: { ...family, tasks: family.tasks.map((task) => repeatable(task, name)) },
    plugin,
  }));
  return [...entries, ...added];
}
