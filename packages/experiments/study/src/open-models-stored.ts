/**
 * Earlier releases worded some models' prompts and replies wrongly. Which models follows from their tokenizers, and
 * not from a stage's settings, so ids cannot tell. Each stored stage is looked at once, and moved away if it was wrong.
 */
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { ADAPTER_FOLDER, CHAT_FORMAT, describeModel, type ModelDescription } from "@crosstrain/backends";
import { InputError, messageOf } from "@crosstrain/core";
import type { PreparedStudy } from "./plan/prepare-study.ts";
import { ancestorsOf, isTraining, type Stage, type TrainingStage } from "./plan/stage-graph.ts";
import type { ExecutorContext } from "./run/executor.ts";
import { seedsIn, stageFolder, staleEvaluation } from "./run/run-folder.ts";
import { readRecord, writeRecord } from "./run/stage-record.ts";

const SUPERSEDED_FOLDER = "superseded";

type Context = Pick<ExecutorContext, "machine" | "onNotice">;

async function isOfEarlierWording(folder: string): Promise<boolean> {
  const spec = join(folder, "spec.json");
  const settings: object | undefined =
    (await readRecord(folder))?.settings ??
    (existsSync(spec) ? (JSON.parse(await readFile(spec, "utf8")) as object) : undefined);
  return settings !== undefined && !("chatFormat" in settings);
}

/** Each folder that would serve the stage. Once an evaluation's has gone, that of an earlier verifier is next. */
function folderOf(out: string, seed: number, stage: Stage): string {
  return (!isTraining(stage) && staleEvaluation(out, seed, stage)) || stageFolder(out, seed, stage);
}

function faultOf(stage: Stage, model: ModelDescription): string | undefined {
  if (model.addsStartToken) return "its prompts lacked the model's start token";
  const readsSolutions =
    [...ancestorsOf(stage), stage].some(({ kindName }) => kindName === "sft") ||
    (!isTraining(stage) && stage.settings.options.solutionLosses === true);
  if (!readsSolutions) return undefined;
  if (model.leadsReplies)
    return "solutions did not begin as the chat template needs, such as by closing <think>";
  return model.endsRepliesOtherwise
    ? "solutions ended on a token that the model does not stop on"
    : undefined;
}

async function reviewStagesOf(
  base: TrainingStage,
  { out, graph, data }: PreparedStudy,
  { machine, onNotice }: Context,
  dryRun: boolean,
): Promise<void> {
  const earlier: { seed: number; stage: Stage }[] = [];
  for (const seed of seedsIn(out)) {
    for (const stage of graph.stages.filter((each) => ancestorsOf(each)[0] === base))
      if (await isOfEarlierWording(folderOf(out, seed, stage))) earlier.push({ seed, stage });
  }
  if (earlier.length === 0) return;
  const adapters = earlier.map(({ seed, stage }) => join(folderOf(out, seed, stage), ADAPTER_FOLDER));
  const { revision } = (await readRecord(stageFolder(out, earlier[0]!.seed, base)))?.settings ?? {};
  const question = {
    base: { revision, ...(base.definition.settings as object) },
    tokenizerFolders: dryRun ? [] : adapters.filter((folder) => existsSync(folder)),
  };
  let model: ModelDescription;
  try {
    model = await describeModel(question, machine, data);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Results must open on a machine that lacks the model.
    return onNotice(
      `Warning: the wording of ${base.label}'s stored stages is unchecked. ${messageOf(error)}`,
    );
  }
  for (const { seed, stage } of earlier) {
    const fault = faultOf(stage, model);
    const again = `Seed ${seed}, ${stage.label}, must run again: ${fault}.`;
    if (dryRun) {
      if (fault) onNotice(again);
    } else if (fault) {
      await mkdir(join(out, SUPERSEDED_FOLDER), { recursive: true });
      for (let folder; await isOfEarlierWording((folder = folderOf(out, seed, stage)));) {
        const aside = await mkdtemp(join(out, SUPERSEDED_FOLDER, `seed-${seed}-`));
        await rename(folder, join(aside, basename(folder)));
        onNotice(`${again} Its files are now in ${relative(out, aside)}.`);
      }
    } else {
      const folder = folderOf(out, seed, stage);
      const record = await readRecord(folder);
      if (record) await writeRecord(folder, { ...record, settings: { ...record.settings, ...CHAT_FORMAT } });
    }
  }
}

/** Also gives stored adapters their tokenizer. A dry run changes nothing, and says what a run would move. */
export async function setAsideMiswordedStages(
  prepared: PreparedStudy,
  context: Context,
  { dryRun = false } = {},
): Promise<void> {
  for (const stage of prepared.graph.stages)
    if (isTraining(stage) && stage.kindName === "model")
      await reviewStagesOf(stage, prepared, context, dryRun);
}
