import type { DataUse, Decoding, Engine, EvaluateSettings, Evaluation } from "@crosstrain/backends";
import { fingerprint } from "@crosstrain/files";
import type { StudyData } from "../data/study-data.ts";
import type { Condition, NamedStage, Study } from "./study.ts";

interface Node {
  /** Follows from all that decides the outcome but the seed: settings, rows, verifiers, local files, the parent's id. */
  id: string;
  /** Its id in release 0.1. See `migrate-folder.ts`. */
  formerId: string;
  label: string;
  kindName: string;
}

export interface TrainingStage extends Node {
  parent?: TrainingStage;
  definition: NamedStage;
}

/** Measures one model on all the evaluations that decode alike, since a process is slow to start. */
export interface EvaluationStage extends Node {
  parent: TrainingStage;
  /** Follows from all that decides its rollouts, and from nothing that only scores them. */
  samplingId: string;
  engine: Engine;
  settings: EvaluateSettings;
  /** One for each of `settings.sets`. */
  evaluations: Evaluation[];
}

export type Stage = TrainingStage | EvaluationStage;

export interface ConditionPlan {
  condition: Condition;
  training: TrainingStage[];
  measuring: EvaluationStage[];
}

export interface StageGraph {
  /** Each once, however many conditions share it, and after its parent. */
  stages: Stage[];
  conditions: ConditionPlan[];
}

export function isTraining(stage: Stage): stage is TrainingStage {
  return "definition" in stage;
}

/** From the base on, without the stage itself. */
export function ancestorsOf({ parent }: Stage): TrainingStage[] {
  return parent ? [...ancestorsOf(parent), parent] : [];
}

export function earlierSettings(stage: Stage): unknown[] {
  return ancestorsOf(stage).map(({ definition }) => definition.settings);
}

/** The first revision is left out, so that a stage which nothing new concerns keeps the id that it always had. */
function verifiersOf(uses: Pick<DataUse, "config" | "split">[], data: StudyData): object | undefined {
  const later = uses
    .flatMap(({ config, split }) => data.verifiers(config, split))
    .filter(([, revision]) => revision !== "1");
  return later.length > 0 ? Object.fromEntries(later) : undefined;
}

async function trainingStage(
  definition: NamedStage,
  parent: TrainingStage | undefined,
  data: StudyData,
): Promise<TrainingStage> {
  const { name, kindName, kind, keys, settings, complain } = definition;
  const uses = kind.uses(settings);
  const rows = uses.map((use) => data.require(use, complain) ?? null);
  const origin = parent ? undefined : kind.engine.fingerprint(data);
  const own = { kind: kindName, revision: kind.revision, settings: kind.identity(settings), rows };
  // A verifier that rewards nothing may still pick the checkpoint.
  const picking = keys.checkpoint === "best" ? uses.filter(({ split }) => split === "validation") : [];
  const verifiers = verifiersOf(kind.role === "base" || kind.unscored ? picking : uses, data);
  const files = await kind.digests?.(settings, data);
  return {
    id: fingerprint({ ...own, origin: parent?.id ?? origin, verifiers, files }),
    formerId: fingerprint({ ...own, origin: parent?.formerId ?? origin }),
    label: parent ? `${parent.label} → ${name}` : name,
    kindName,
    parent,
    definition,
  };
}

async function evaluationStage(
  evaluations: Evaluation[],
  parent: TrainingStage,
  data: StudyData,
): Promise<EvaluationStage> {
  const decoding: Decoding = evaluations[0]!.decoding;
  const sets = evaluations.map(({ selection }) => selection);
  const settings = { ...decoding, sets };
  const { engine } = parent.definition.kind;
  const rows = evaluations.flatMap(({ selection, uses, complain }) =>
    (uses ?? [{ ...selection, key: ["config"], holds: engine.holds }]).flatMap(
      (use) => data.require(use, complain) ?? [],
    ),
  );
  const files = await engine.digests?.(settings, data);
  const own = { kind: "evaluate", settings: engine.identity(settings), rows, origin: parent.id, files };
  const isReported = sets.some(({ reported }) => reported);
  const manner = decoding.samples === 0 ? "loss" : decoding.temperature === 0 ? "greedy" : "sampled";
  return {
    id: fingerprint({ ...own, verifiers: verifiersOf(isReported ? [] : sets, data) }),
    formerId: fingerprint({ ...own, origin: parent.formerId }),
    samplingId: fingerprint({
      ...own,
      kind: "sample",
      rows: await Promise.all(sets.map(({ config, split }) => data.rowsHash(config, split))),
    }),
    label: `${parent.label} → ${isReported ? "" : `${manner} `}evaluation`,
    kindName: "evaluate",
    parent,
    engine,
    settings,
    evaluations,
  };
}

function groupByDecoding(evaluations: Evaluation[]): Evaluation[][] {
  const groups = new Map<string, Evaluation[]>();
  for (const evaluation of evaluations) {
    const key = fingerprint(evaluation.decoding);
    groups.set(key, [...(groups.get(key) ?? []), evaluation]);
  }
  return [...groups.values()];
}

export async function planStages(study: Study, data: StudyData): Promise<StageGraph> {
  const byId = new Map<string, Stage>();
  const shared = <S extends Stage>(stage: S): S => {
    if (!byId.has(stage.id)) byId.set(stage.id, stage);
    return byId.get(stage.id) as S;
  };
  const groups = groupByDecoding(study.evaluations);
  const conditions: ConditionPlan[] = [];
  for (const condition of study.conditions) {
    const training: TrainingStage[] = [];
    for (const stage of condition.stages)
      training.push(shared(await trainingStage(stage, training.at(-1), data)));
    const measuring: EvaluationStage[] = [];
    for (const group of groups) measuring.push(shared(await evaluationStage(group, training.at(-1)!, data)));
    conditions.push({ condition, training, measuring });
  }
  return { stages: [...byId.values()], conditions };
}
