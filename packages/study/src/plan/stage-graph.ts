import { fingerprint } from "./fingerprint.ts";
import type { Decoding, Engine, EvaluateSettings } from "../stages/stage-kind.ts";
import type { StudyData } from "../data/study-data.ts";
import type { Evaluation } from "../data/requests.ts";
import type { Condition, NamedStage, Study } from "./study.ts";

interface Node {
  /** Follows from all that decides the outcome but the seed: the settings, the rows read and the parent's id. */
  id: string;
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

function trainingStage(
  definition: NamedStage,
  parent: TrainingStage | undefined,
  data: StudyData,
): TrainingStage {
  const { name, kindName, kind, settings, complain } = definition;
  const rows = kind.uses(settings).map((use) => data.require(use, complain) ?? null);
  const origin = parent?.id ?? kind.engine.fingerprint(data);
  return {
    id: fingerprint({
      kind: kindName,
      revision: kind.revision,
      settings: kind.identity(settings),
      rows,
      origin,
    }),
    label: parent ? `${parent.label} → ${name}` : name,
    kindName,
    parent,
    definition,
  };
}

function evaluationStage(evaluations: Evaluation[], parent: TrainingStage, data: StudyData): EvaluationStage {
  const decoding: Decoding = evaluations[0]!.decoding;
  const settings = { ...decoding, sets: evaluations.map(({ selection }) => selection) };
  const { engine } = parent.definition.kind;
  const rows = evaluations.map(({ selection: { config, split }, complain }) =>
    data.require({ key: ["config"], config, split, holds: engine.holds }, complain),
  );
  return {
    id: fingerprint({ kind: "evaluate", settings: engine.identity(settings), rows, origin: parent.id }),
    label: `${parent.label} → ${decoding.temperature === 0 ? "greedy" : "sampled"} evaluation`,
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

export function planStages(study: Study, data: StudyData): StageGraph {
  const byId = new Map<string, Stage>();
  const shared = <S extends Stage>(stage: S): S => {
    if (!byId.has(stage.id)) byId.set(stage.id, stage);
    return byId.get(stage.id) as S;
  };
  const groups = groupByDecoding(study.evaluations);
  const conditions = study.conditions.map((condition) => {
    const training: TrainingStage[] = [];
    for (const stage of condition.stages) training.push(shared(trainingStage(stage, training.at(-1), data)));
    const measuring = groups.map((group) => shared(evaluationStage(group, training.at(-1)!, data)));
    return { condition, training, measuring };
  });
  return { stages: [...byId.values()], conditions };
}
