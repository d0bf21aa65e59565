/** A control that has overfitted makes anything look good, so every condition is read at its best on validation rows. */
import { checkSchema } from "@crosstrain/files";
import type { StudyFileContent } from "./study-schema.ts";
import { heldOutSplits } from "./study-tasks.ts";
import type { Condition, NamedStage, Study } from "./study.ts";

function atItsBest(stage: NamedStage, targets: string[], checkpoint: "best" | "best-loss"): NamedStage {
  const { kind, keys, complain } = stage;
  const { validate = targets } = keys;
  const followsTarget = Array.isArray(validate) && targets.some((target) => validate.includes(target));
  if ("checkpoint" in keys || !followsTarget) return stage;
  const chosen = { ...keys, validate, checkpoint };
  return { ...stage, keys: chosen, settings: checkSchema(kind.schema, chosen, complain) };
}

/** Only the last stage of each, since what an earlier one teaches may pay off later. */
export function withBestCheckpoints(study: Study, { tasks }: StudyFileContent): Condition[] {
  const { conditions, evaluations, comparisons, targets } = study;
  const names =
    targets.length > 0
      ? targets.map(({ test }) => test)
      : [comparisons[0]?.evaluation ?? evaluations[0]!.name];
  const measured = evaluations.filter(({ name }) => names.includes(name));
  // A user's own trainer chooses its checkpoint itself.
  if (measured.some(({ selection }) => selection.reported)) return conditions;
  const hasValidation = (config: string): boolean =>
    heldOutSplits(tasks[config]).includes("validation") ||
    evaluations.some(({ selection }) => selection.config === config && selection.split === "validation");
  const configs = [...new Set(measured.map(({ selection }) => selection.config))].filter(hasValidation);
  const checkpoint = measured.every(({ metric }) => metric === "loss") ? "best-loss" : "best";
  return conditions.map((condition) => {
    const { stages } = condition;
    if (stages.length === 1) return condition;
    return { ...condition, stages: stages.with(-1, atItsBest(stages.at(-1)!, configs, checkpoint)) };
  });
}
