import type { Machine } from "@crosstrain/backends";
import { InputError } from "@crosstrain/core";
import { fingerprint } from "@crosstrain/files";
import { ancestorsOf, earlierSettings, isTraining, type Stage } from "../plan/stage-graph.ts";
import { usesOf } from "../plan/study-tasks.ts";
import { checkRewards } from "./check-rewards.ts";
import type { StudyData } from "../data/study-data.ts";

/** A mistake in the last stage should not wait an hour to be found. The first in the file's order is thrown. */
export async function checkStages(
  stages: Stage[],
  machine: Machine,
  data: StudyData,
  onNotice: (message: string) => void = () => {},
): Promise<void> {
  const { device, ranks, gpus = Infinity } = machine;
  if (device === "cuda" && ranks > gpus && stages.some(isTraining))
    throw new InputError(`--ranks is ${ranks}, and this machine shows ${gpus} GPU(s). Give at most that.`);
  const scored = usesOf({
    conditions: [{ stages: stages.filter(isTraining).map(({ definition }) => definition) }],
    evaluations: [],
  }).filter(({ isRewarded }) => isRewarded);
  const evaluations = stages.flatMap((stage) => (isTraining(stage) ? [] : stage.evaluations));
  scored.push(
    ...usesOf({
      conditions: [],
      evaluations: evaluations.filter(({ metric, uses }) => metric !== "loss" && !uses),
    }),
  );
  // A user's reward may import what only the Python of its stages has.
  const engine = stages.map((stage) => (isTraining(stage) ? stage.definition.kind : stage).engine.name)[0];
  const environment = engine === "open-model" ? "trl" : engine === "endpoint" ? "grader" : "trainer";
  await checkRewards(scored, data, { python: () => machine.python(environment), onNotice });
  const checks = new Map<string, () => Promise<void>>();
  for (const stage of stages) {
    const earlier = earlierSettings(stage);
    // Whether a stage can run depends on its model's base, and not on the training since.
    const base = ancestorsOf(stage)[0]?.id;
    if (isTraining(stage)) {
      const { kind, kindName, settings, complain } = stage.definition;
      const check = (): Promise<void> => kind.check(settings, machine, complain, data, earlier);
      checks.set(fingerprint([base, kindName, settings]), check);
    } else {
      const { decoding, complain } = stage.evaluations[0]!;
      const context = { data, sets: stage.settings.sets, earlier };
      const check = (): Promise<void> => stage.engine.checkDecoding(decoding, machine, complain, context);
      checks.set(fingerprint([base, stage.settings]), check);
    }
  }
  // Checks that start in one tick share a Python process.
  for (const ending of await Promise.allSettled([...checks.values()].map((check) => check())))
    if (ending.status === "rejected") throw ending.reason;
}
