import { resolve } from "node:path";
import {
  checkCapacity,
  type Configurable,
  type Horizon,
  LEVELS,
  levelsAsked,
  resolveSettings,
  type Split,
  SPLITS,
  type Task,
} from "@crosstrain/core";
import { checkSchema } from "@crosstrain/files";
import type { z } from "zod";
import { apportion, LOCATION_KEYS } from "@crosstrain/sources";
import { type ManifestConfig, pluginsOf } from "./manifest.ts";
import { atKey, locateInput, originOf, type PlanContext, within } from "./plan-context.ts";
import { planSource } from "./plan-source.ts";
import type { ConfigPlan, DrawnPart, Part } from "./plan.ts";
import { findConfig, readManifest } from "./read-manifest.ts";
import { CONFIG_SCHEMAS, type ConfigKind, type ConfigOf } from "./recipe-schema.ts";
import { readVocabulary } from "./tokenizer.ts";

/** What a mix needs of a config: its parts for any split, even one that the config does not write itself. */
type Planned = ConfigPlan & { drawn?: DrawnPart[]; horizon?: Horizon };

/** Held-out rows stay whole. */
function withHorizon(planned: Planned, horizon: Horizon | undefined): Planned {
  if (!horizon) return planned;
  const train = planned.splits.train?.map((part) => ({ ...part, horizon }));
  return { ...planned, hasHorizon: true, horizon, splits: { ...planned.splits, ...(train && { train }) } };
}

const horizonOfAny = (members: Planned[]): Pick<Planned, "hasHorizon"> =>
  members.some(({ hasHorizon }) => hasHorizon) ? { hasHorizon: true } : {};

function scaledRows(
  rows: Partial<Record<Split, number>>,
  { scale, complain }: PlanContext,
): [Split, number][] {
  const asked = SPLITS.filter((split) => rows[split]);
  if (asked.length === 0)
    throw complain(["rows"], "asks for no rows. Give a count for train, validation or test.");
  return asked.map((split) => [split, Math.max(1, Math.round(rows[split]! * scale))]);
}

/** The difficulty levels of a config share its rows evenly. */
function shareOut(drawn: DrawnPart[], rows: number, origin: string): Part[] {
  if (drawn.length === 1) return [{ ...drawn[0]!, rows, origin }];
  const counts = apportion(
    rows,
    drawn.map(() => 1),
  );
  return drawn.map((part, index) => ({
    ...part,
    rows: counts[index]!,
    origin: `${origin} (at ${part.level})`,
  }));
}

function planDrawn(
  type: DrawnPart["type"],
  owner: Configurable & { id: string },
  { rows, settings: changes, horizon, ...asked }: Omit<ConfigOf<"task">, "task">,
  context: PlanContext,
): Planned {
  const { complain, tokens } = context;
  const drawn = levelsAsked(owner, asked, complain).map((level): DrawnPart => {
    const settings = resolveSettings(owner, level, changes, within(complain, "settings"));
    for (const token of owner.vocabulary?.(settings) ?? []) tokens.add(token);
    return { type, id: owner.id, level, settings };
  });
  const splits = scaledRows(rows, context).map(([split, count]) => [
    split,
    shareOut(drawn, count, originOf(complain, "rows", split)),
  ]);
  const kind = type === "task" ? "problems" : "corpus";
  return withHorizon(
    { kind, imported: false, credits: [], splits: Object.fromEntries(splits), drawn },
    horizon,
  );
}

async function planCorpus({ corpus }: ConfigOf<"corpus">, context: PlanContext): Promise<Planned> {
  const splits: ConfigPlan["splits"] = {};
  const components: Planned[] = [];
  for (const [index, component] of corpus.entries()) {
    const complain = within(context.complain, "corpus", index);
    const source = await atKey(complain, ["source"], () => context.catalog.source(component.source));
    const planned = planDrawn("source", source, component, { ...context, complain });
    components.push(planned);
    for (const split of SPLITS)
      for (const part of planned.splits[split] ?? []) (splits[split] ??= []).push(part);
  }
  return { kind: "corpus", imported: false, credits: [], splits, ...horizonOfAny(components) };
}

export function addTaskTokens(task: Task, tokens: Set<string>): void {
  for (const level of LEVELS)
    for (const token of task.vocabulary?.(task.levels[level]) ?? []) tokens.add(token);
}

async function planImport(
  config: ConfigOf<"import">,
  { complain, catalog, inputs, tokens }: PlanContext,
): Promise<Planned> {
  const task = await atKey(complain, ["import"], () => catalog.task(config.import));
  addTaskTokens(task, tokens);
  const splits: ConfigPlan["splits"] = {};
  for (const split of SPLITS) {
    const files = [];
    for (const name of config.files[split] ?? []) {
      files.push(await atKey(complain, ["files", split], () => locateInput(name, inputs)));
    }
    if (files.length === 0) continue;
    const origin = originOf(complain, "files", split);
    splits[split] = [
      { type: "import", id: task.id, files, level: config.level, options: config.options ?? {}, origin },
    ];
  }
  if (Object.keys(splits).length === 0)
    throw complain(["files"], "names no files. Give some for train, validation or test.");
  const credits = config.credit ? [config.credit] : [];
  return withHorizon({ kind: "problems", imported: true, credits, splits }, config.horizon);
}

export function planCopy(folder: string, config: ManifestConfig, origin: string): ConfigPlan {
  const splits = Object.entries(config.splits).map(([split, entry]) => [
    split,
    [{ type: "copy", folder, entry, imported: config.imported, origin }],
  ]);
  return { ...config, splits: Object.fromEntries(splits) };
}

async function planDataset(
  config: ConfigOf<"dataset">,
  { complain, catalog, inputs, tokens }: PlanContext,
): Promise<Planned> {
  const folder = resolve(inputs.home, config.dataset);
  const manifest = await atKey(complain, ["dataset"], () => readManifest(folder));
  const found = await atKey(complain, ["config"], () => findConfig(manifest, config.config));
  catalog.requirePlugins(pluginsOf(manifest, [found]), `The dataset ${folder}`);
  for (const token of await readVocabulary(folder)) tokens.add(token);
  return withHorizon(planCopy(folder, found, originOf(complain, "dataset")), config.horizon);
}

function planMix(
  { mix, rows, repeat }: ConfigOf<"mix">,
  others: Map<string, Planned>,
  context: PlanContext,
): Planned {
  const { complain } = context;
  const usable = [...others].filter(([, { kind }]) => kind === "problems").map(([name]) => name);
  const members = Object.keys(mix).map((name) => {
    if (usable.includes(name)) return { name, ...others.get(name)! };
    throw complain(
      ["mix", name],
      `is not a config of problems, or is a mix itself. Use one of: ${usable.join(", ")}.`,
    );
  });
  if (members.length === 0) throw complain(["mix"], "is empty. Give each config's name and its weight.");
  const splits = scaledRows(rows, context).map(([split, total]) => {
    const counts = apportion(total, Object.values(mix));
    const parts = members.flatMap(({ name, drawn, horizon, splits: own }, index): Part[] => {
      const origin = `${originOf(complain, "rows", split)} (its share of ${name})`;
      const cut = split === "train" && horizon ? { horizon } : {};
      if (drawn) return shareOut(drawn, counts[index]!, origin).map((part) => ({ ...part, ...cut }));
      const part = own[split]?.[0];
      if (!part)
        throw complain(
          ["rows", split],
          `needs a ${split} split of ${name}, which has none. Add one, or remove this key.`,
        );
      return [{ ...part, rows: counts[index]!, repeats: repeat && split === "train", origin }];
    });
    return [split, parts];
  });
  return {
    kind: "problems",
    imported: members.some(({ imported, drawn }) => imported || (repeat === true && !drawn)),
    credits: [...new Set(members.flatMap(({ credits }) => credits))],
    splits: Object.fromEntries(splits),
    ...horizonOfAny(members),
  };
}

const isSource = (written: object): boolean =>
  LOCATION_KEYS.some((key) => key in written) && !Object.keys(CONFIG_SCHEMAS).some((key) => key in written);

async function planConfig(
  name: string,
  written: object | string,
  others: Map<string, Planned>,
  context: PlanContext,
): Promise<Planned> {
  if (typeof written === "string" || isSource(written)) {
    const { horizon, ...planned } = await planSource(name, written, context);
    return withHorizon(planned, horizon);
  }
  const { complain, catalog } = context;
  const read = <Kind extends ConfigKind>(kind: Kind) =>
    checkSchema(CONFIG_SCHEMAS[kind] as z.ZodType as z.ZodType<ConfigOf<Kind>>, written, complain);
  if ("mix" in written) return planMix(read("mix"), others, context);
  if ("corpus" in written) return planCorpus(read("corpus"), context);
  if ("import" in written) return planImport(read("import"), context);
  if ("dataset" in written) return planDataset(read("dataset"), context);
  if (!("task" in written)) {
    throw complain(
      [],
      `does not say what it is. Give it one of the keys ${Object.keys(CONFIG_SCHEMAS).join(", ")}, file, train or hub.`,
    );
  }
  const config = read("task");
  return planDrawn("task", await atKey(complain, ["task"], () => catalog.task(config.task)), config, context);
}

export async function planConfigs(
  written: Record<string, object | string>,
  context: PlanContext,
): Promise<Record<string, ConfigPlan>> {
  const names = Object.keys(written);
  if (names.length === 0) throw context.complain(["configs"], "is empty. Name at least one config.");
  const plain = new Map<string, Planned>();
  const mixes = new Map<string, Planned>();
  const isMix = (name: string): boolean => Object.hasOwn(Object(written[name]), "mix");
  // Mixes come last, so that they may name configs that stand below them.
  for (const name of names.toSorted((a, b) => Number(isMix(a)) - Number(isMix(b)))) {
    const complain = within(context.complain, "configs", name);
    const twin = names.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
    if (twin) throw complain([], `differs from ${twin} only by case, which some disks ignore. Rename one.`);
    (isMix(name) ? mixes : plain).set(
      name,
      await planConfig(name, written[name]!, plain, { ...context, complain }),
    );
  }
  // Left to its turn, a hopeless split would be refused only after the larger ones were built.
  for (const { splits } of [...plain.values(), ...mixes.values()]) {
    for (const part of Object.values(splits).flat())
      if (part.type === "task") checkCapacity(context.catalog.task(part.id), { ...part, rows: part.rows! });
  }
  return Object.fromEntries(names.map((name) => [name, plain.get(name) ?? mixes.get(name)!]));
}
