import { existsSync, readdirSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InputError, type ProblemRow } from "@crosstrain/core";
import { writeParquet } from "@crosstrain/dataset";
import { locksOf } from "@crosstrain/environments";
import { productPath, withFolderLock, writeAtomic } from "@crosstrain/files";
import { packageNeeds } from "@crosstrain/plugins";
import {
  adaptiveConfigs,
  ancestorsOf,
  checkOptions,
  checkSampling,
  describeGrpo,
  type GrpoSettings,
  isTraining,
  locateModel,
  type ModelSettings,
  outlineOf,
  type PreparedStudy,
  type PrepareOptions,
  prepareStudy,
  readableName,
  readStudyText,
  samplingSchema,
  seedOf,
  seedsOf,
  type Stage,
  stageFolder,
  trainingRows,
} from "@crosstrain/study";
import { stringify } from "yaml";
import { carryPlugins } from "../carry-plugins.ts";
import { updateFolder } from "./update-folder.ts";
import { evaluationConfig, REWARDS_FOLDER, trainingConfig, type VerlRun } from "./verl-config.ts";
import { PLAN_FILE, PLAN_VERSION, readPlan, type VerlPlan } from "./verl-plan.ts";
import { type Launch, launchScript } from "./verl-scripts.ts";

export interface VerlExportOptions extends PrepareOptions {
  /** A new or empty folder, or an earlier export of this study, whose finished stages stay. */
  out: string;
  /** How many seeds, from 0, or the seeds themselves. Default: as the study file says. */
  seeds?: number | number[];
  /** On each node. Default 4, as in the paper. */
  gpus?: number;
  nodes?: number;
}

export interface VerlExport {
  out: string;
  /** Each condition's launch script, within `out`, and what one seed of it trains. */
  conditions: { name: string; script: string; steps: number; rollouts: number }[];
}

interface Target extends PreparedStudy {
  /** The export is made here, and then copied to `out`. */
  draft: string;
  gpus: number;
  nodes: number;
}

const FIXED_FILES = ["stage.sh", "submit.sh", "environment.sh", "check_stage.py"];

/** A token holds at least a byte, and this leaves room for the chat template. */
const TEMPLATE_TOKENS = 256;

function promptBound(rows: ProblemRow[]): number {
  return (
    rows.reduce((most, { prompt }) => Math.max(most, Buffer.byteLength(JSON.stringify(prompt))), 0) +
    TEMPLATE_TOKENS
  );
}

const grpoOf = (stage: Stage | undefined): GrpoSettings | undefined =>
  stage && isTraining(stage) && stage.parent ? (stage.definition.settings as GrpoSettings) : undefined;

function checkExportable({ graph, data, gpus, nodes }: Target): void {
  for (const stage of graph.stages) {
    if (!isTraining(stage)) {
      checkSampling(stage.settings.options, stage.evaluations[0]!.complain);
      for (const { selection, decoding, complain } of stage.evaluations)
        if (decoding.samples === 0 || !data.isScored(selection.config))
          throw complain([], "needs a loss, and verl measures only replies that can be scored.");
      continue;
    }
    const { kindName, complain, settings } = stage.definition;
    if (kindName !== "model" && kindName !== "grpo")
      throw complain(["kind"], `is ${kindName}, and verl takes only model bases and grpo stages.`);
    if ((settings as ModelSettings).revision)
      throw complain(
        ["revision"],
        "is not something that verl takes. Download it, and name its folder as model.",
      );
    // verl resolves its configuration twice over, so that no escape keeps this as text.
    if (kindName === "model" && locateModel((settings as ModelSettings).model, data.home).includes("${"))
      throw complain(["model"], 'has "${" in its path, which verl takes for a variable. Rename it.');
    const grpo = grpoOf(stage);
    const unscored = grpo?.train.find(({ config }) => !data.isScored(config));
    if (unscored)
      throw complain(["train"], `names ${unscored.config}, which has no checkable answer to reward.`);
    if (grpo && adaptiveConfigs(grpo))
      throw complain(
        ["adaptive"],
        "is not something that verl takes, since an export fixes its rows beforehand.",
      );
    if (grpo && (grpo.prompts * grpo.samples) % (gpus * nodes) !== 0) {
      const rollouts = grpo.prompts * grpo.samples;
      throw complain(
        [],
        `has ${rollouts} rollouts a step, which do not divide among ${gpus * nodes} GPUs. Change prompts.`,
      );
    }
  }
}

async function checkOwnFolder(out: string, name: string): Promise<void> {
  if (!existsSync(out) || readdirSync(out).every((entry) => entry.startsWith("."))) return;
  if (existsSync(join(out, PLAN_FILE)) && (await readPlan(out)).outline.name === name) return;
  throw new InputError(`${out} holds files that are no export of this study. Give a new or empty folder.`);
}

function launchOf({ out }: Target, stage: Stage, seed: number): Launch {
  return { folder: relative(out, stageFolder(out, seed, stage)), steps: grpoOf(stage)?.steps ?? 0 };
}

function describeStage(target: Target, stage: Stage): VerlPlan["stages"][number] {
  const folder = stage.parent && basename(stageFolder(target.out, 0, stage));
  const grpo = grpoOf(stage);
  const compute = {
    steps: grpo?.steps ?? 0,
    rollouts: grpo ? grpo.steps * grpo.prompts * grpo.samples : 0,
    tokens: 0,
  };
  if (isTraining(stage)) {
    const settings = grpo
      ? describeGrpo({ ...grpo, validate: undefined, checkpoint: undefined })
      : (stage.definition.settings as ModelSettings);
    return { id: stage.id, folder, compute, settings };
  }
  const { temperature, samples, options } = stage.settings;
  return {
    id: stage.id,
    folder,
    compute,
    settings: { ...samplingSchema.parse(options), temperature, samples },
  };
}

/** Where a reward's file or folder is in the export. Files outside the study's folder keep their place beside it. */
function copyOf(path: string, { home, rewardFiles }: Target["data"]): string {
  let top = home;
  for (const file of rewardFiles) while (relative(top, file).startsWith(`..${sep}`)) top = dirname(top);
  return join(REWARDS_FOLDER, relative(top, path));
}

/** Gives the tasks that score its rows. */
async function writeStage(target: Target, stage: Stage, studySeed: number): Promise<string[]> {
  const { draft, study, data, gpus, nodes } = target;
  const { folder } = launchOf(target, stage, studySeed);
  const seed = seedOf(stage, studySeed);
  const rows = isTraining(stage)
    ? await trainingRows(grpoOf(stage)!, data, seed)
    : await data.select(stage.settings.sets);
  const rowsFile = `${folder}/rows.parquet`;
  const earlier = grpoOf(stage.parent);
  const run: VerlRun = {
    study: study.name,
    folder,
    model: locateModel((ancestorsOf(stage)[0]!.definition.settings as ModelSettings).model, data.home),
    seed,
    after: earlier && launchOf(target, stage.parent!, studySeed).folder,
    rewards: Object.fromEntries(data.scorers),
    rewardFolder: copyOf(data.home, data),
    rowsFile,
    promptTokens: promptBound(rows),
    gpus,
    nodes,
  };
  const config = isTraining(stage)
    ? trainingConfig(run, grpoOf(stage)!)
    : evaluationConfig(run, { ...stage.settings, ...samplingSchema.parse(stage.settings.options) }, earlier);
  // RL reads no solution, and one file cannot hold rows with and without the column.
  await writeParquet(
    join(draft, rowsFile),
    rows.map((row) => ({ ...row, horizon: undefined })),
  );
  // OmegaConf reads YAML 1.1, in which a bare `no` is false.
  await writeAtomic(
    join(draft, folder, "config.yaml"),
    stringify(config, {
      defaultStringType: "QUOTE_DOUBLE",
      compat: "yaml-1.1",
      defaultKeyType: "PLAIN",
      lineWidth: 0,
    }),
  );
  return [...new Set(rows.map(({ data_source }) => data.scorers.get(data_source) ?? data_source))];
}

/** All that the nodes need to score these tasks, beside `crosstrain_rewards`. */
async function writeRewards({ draft, data }: Target, tasks: string[]): Promise<void> {
  for (const file of data.rewardFiles) await cp(file, join(draft, copyOf(file, data)), { dereference: true });
  await carryPlugins(data.catalog, draft);

  const needs = packageNeeds(data.catalog, tasks);
  const pins: string[] = [];
  // A library's version alone is pinned, since verl's environment has its own versions of the rest.
  for (const [name, lock] of Object.entries(locksOf(needs)))
    pins.push(
      ...((await readFile(productPath(lock), "utf8")).match(new RegExp(`^${name}==\\S+`, "im")) ?? []),
    );
  const lines = [...pins, ...needs.requirements].map((line) => `${line}\n`);
  if (lines.length > 0) await writeAtomic(join(draft, "requirements.txt"), lines);
}

async function writeExport(
  target: Target,
  seeds: number[],
  onNotice: (message: string) => void,
): Promise<VerlExport> {
  const { out, draft, study, graph } = target;
  const stages = graph.stages.map((stage) => describeStage(target, stage));
  const plan: VerlPlan = {
    format: "crosstrain-verl-export",
    formatVersion: PLAN_VERSION,
    seeds,
    stages,
    outline: outlineOf(target),
  };

  onNotice("Under verl every stage keeps its last checkpoint, and not the best on validation rows.");
  const runs = graph.stages.filter(({ parent }) => parent);
  const tasks: string[] = [];
  for (const seed of seeds) for (const stage of runs) tasks.push(...(await writeStage(target, stage, seed)));
  await writeRewards(target, tasks);
  for (const name of FIXED_FILES)
    await cp(productPath("packages/experiments/cluster/verl", name), join(draft, name));

  const launches = (chosen: Stage[]): Launch[] =>
    seeds.flatMap((seed) => chosen.map((stage) => launchOf(target, stage, seed)));
  await writeAtomic(join(draft, "all.sh"), launchScript(study.name, launches(runs), "."));
  const conditions: VerlExport["conditions"] = [];
  for (const [index, { condition, training, measuring }] of graph.conditions.entries()) {
    const script = `conditions/${index + 1}-${readableName(condition.name)}.sh`;
    await writeAtomic(
      join(draft, script),
      launchScript(condition.name, launches([...training.slice(1), ...measuring]), ".."),
    );
    const total = (key: "steps" | "rollouts"): number =>
      training.reduce((sum, { id }) => sum + stages.find((stage) => stage.id === id)!.compute[key], 0);
    conditions.push({ name: condition.name, script, steps: total("steps"), rollouts: total("rollouts") });
  }
  // First, so that an export which is cut short can be made again in the same folder.
  await writeAtomic(join(out, PLAN_FILE), `${JSON.stringify(plan)}\n`);
  await mkdir(join(out, copyOf(target.data.home, target.data)), { recursive: true });
  for (const file of await updateFolder(draft, out)) onNotice(`Kept the former version of a file as ${file}`);
  return { out, conditions };
}

/** Writes every stage of a study as Parquet, a verl configuration and launch scripts. */
export async function exportVerl({
  gpus = 4,
  nodes = 1,
  ...options
}: VerlExportOptions): Promise<VerlExport> {
  checkOptions(options, { gpus, nodes });
  const out = resolve(options.out);
  const scratch = await mkdtemp(join(tmpdir(), "crosstrain-"));
  try {
    // verl keeps the last checkpoint, so a stage that ends one condition and begins another is still one stage.
    const text = await readStudyText(options.study);
    const value = { checkpoint: "last", ...(text.value as object) };
    const target = {
      ...(await prepareStudy({ ...options, out: scratch }, { ...text, value })),
      out,
      draft: join(scratch, "export"),
      gpus,
      nodes,
    };
    checkExportable(target);
    await checkOwnFolder(out, target.study.name);
    return await withFolderLock(out, () =>
      writeExport(target, seedsOf(target, options), options.onNotice ?? (() => {})),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
