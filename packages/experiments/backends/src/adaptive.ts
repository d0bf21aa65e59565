/** `adaptive: [gcd]`: those of a stage's tasks draw fresh problems at a difficulty that follows the model. */
import { quote } from "@crosstrain/core";
import type { Complain } from "@crosstrain/files";
import { z } from "zod";
import type { StageData } from "./stage-data.ts";

export const adaptiveKey = z
  .union([z.boolean(), z.string().transform((name) => [name]), z.array(z.string())], {
    error: "needs true, a task's name, or a list of names.",
  })
  .optional();

interface AdaptiveSettings {
  train: readonly { config: string }[];
  adaptive?: z.infer<typeof adaptiveKey>;
}

/** What the trainer makes a `crosstrain_rewards.Curriculum` from. */
interface CurriculumSpec {
  config: string;
  task: string;
  settings: Record<string, unknown>;
  heldOut: string[];
}

/**
 * Undefined for none, so that such a stage has the id that it has without the key. A name that the stage does not
 * train is passed over, since `defaults` give one list to every stage.
 */
export function adaptiveConfigs({ train, adaptive }: AdaptiveSettings): string[] | undefined {
  const configs = train
    .map(({ config }) => config)
    .filter((config) => (Array.isArray(adaptive) ? adaptive.includes(config) : adaptive));
  return configs.length > 0 ? configs : undefined;
}

function obstacleTo(config: string, data: StageData): string | undefined {
  const [task, ...others] = data.sources(config, "train");
  if (task === undefined) return "its rows come from files, so it has no generator";
  if (others.length > 0) return "it mixes several tasks";
  return data.catalog.task(task).ladder?.length ? undefined : `${task} has no ladder of difficulties`;
}

export function checkAdaptive(settings: AdaptiveSettings, data: StageData, complain: Complain): void {
  for (const name of Array.isArray(settings.adaptive) ? settings.adaptive : []) {
    if (!data.has(name))
      throw complain(["adaptive"], `names ${quote(name)}, which is no task or config of this study.`);
  }
  for (const config of adaptiveConfigs(settings) ?? []) {
    const obstacle = obstacleTo(config, data);
    if (obstacle)
      throw complain(["adaptive"], `cannot take ${config}: ${obstacle}. List only the tasks that adapt.`);
  }
}

export async function curriculaOf(settings: AdaptiveSettings, data: StageData): Promise<CurriculumSpec[]> {
  const configs = adaptiveConfigs(settings) ?? [];
  const heldOut = configs.length > 0 ? await data.importedHeldOutIds() : [];
  return configs.map((config) => {
    const task = data.catalog.task(data.sources(config, "train")[0]!);
    // The config's own size would make every level the same.
    const climbing = new Set(task.ladder!.flatMap((level) => Object.keys(level)));
    const kept = Object.entries(data.recipeSettings(config)).filter(([key]) => !climbing.has(key));
    return { config, task: task.id, settings: Object.fromEntries(kept), heldOut };
  });
}
