/** Tasks of the catalog that a study names itself, with no recipe. */
import type { GeneratedTask } from "@crosstrain/backends";
import { InputError, type Split } from "@crosstrain/core";
import type { Recipe } from "@crosstrain/dataset";

export const DEFAULT_ROWS: Readonly<Record<Split, number>> = { train: 2000, validation: 200, test: 200 };

/** A study may call a task by its id, but a config is a folder. */
export function configNameOf(name: string): string {
  return name.replace(/[^\w+-]/g, "-");
}

export function configOf({
  task,
  level,
  difficulty,
  rows,
  settings,
  horizon,
}: GeneratedTask): Recipe["configs"][string] {
  return { task, level, difficulty, rows, settings, horizon };
}

export function recipeOf(tasks: readonly GeneratedTask[]): Recipe {
  const configs: Recipe["configs"] = {};
  for (const entry of tasks) {
    const name = configNameOf(entry.name);
    if (Object.hasOwn(configs, name))
      throw entry.complain([], `would share the folder ${name} with another task. Rename one.`);
    configs[name] = configOf(entry);
  }
  return { formats: ["arrow"], configs };
}

/** The user wrote no recipe, so a complaint about it goes to the study's key. */
export function atStudyKey(error: unknown, tasks: readonly GeneratedTask[]): unknown {
  const found =
    error instanceof InputError && /^recipe: configs\.([\w+-]+)((?:\.\w+)*) (.*)$/s.exec(error.message);
  const entry = found && tasks.find(({ name }) => configNameOf(name) === found[1]);
  return entry ? entry.complain(found[2]!.split(".").slice(1), found[3]!) : error;
}
