import { InputError } from "@crosstrain/core";
import { fingerprint } from "../plan/fingerprint.ts";
import { ancestorsOf, earlierSettings, isTraining, type Stage } from "../plan/stage-graph.ts";
import type { StudyData } from "../data/study-data.ts";
import type { Machine } from "./machine.ts";

/** A check may start a Python process. */
const CHECKS_AT_ONCE = 8;

/** A mistake in the last stage should not wait an hour to be found. The first in the file's order is thrown. */
export async function checkStages(stages: Stage[], machine: Machine, data: StudyData): Promise<void> {
  const { device, ranks, gpus = Infinity } = machine;
  if (device === "cuda" && ranks > gpus && stages.some(isTraining))
    throw new InputError(`--ranks is ${ranks}, and this machine shows ${gpus} GPU(s). Give at most that.`);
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
  const waiting = [...checks.values()];
  while (waiting.length > 0) {
    const endings = await Promise.allSettled(waiting.splice(0, CHECKS_AT_ONCE).map((check) => check()));
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
  }
}
