/** What a user would paste to act on each point of a sweep. The results show that of the point which wins. */
import type { SweepPlan } from "@crosstrain/results";
import { Document, isPair, isSeq, visit } from "yaml";
import { configNameOf, configOf } from "../data/generated-tasks.ts";
import type { StudyData } from "../data/study-data.ts";
import type { Study } from "./study.ts";

/** A recipe says so when it keeps less than this share of a task's rows. */
const MUCH_CUT = 0.5;

/** With all that lies deeper than `depth` keys on one line. */
function yamlOf(value: object, depth: number): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, path) {
      node.flow = isSeq(node) || path.filter(isPair).length >= depth;
    },
  });
  return document.toString({ lineWidth: 0 });
}

function recipeOfMix(
  mix: Record<string, number>,
  { generated, plugins, requirements }: Study,
  data: StudyData,
): string {
  const names = Object.keys(mix);
  // A recipe cannot hold a study's own task, so that mix goes to a stage.
  if (names.some((name) => data.ownTasks.has(name))) return yamlOf({ train: mix }, 1);
  const defined = generated.filter(({ name }) => names.includes(name));
  // As many as it can hold with no problem twice, and none that the study did not have.
  const train = Math.floor(
    Math.min(...names.map((name) => data.rowCount(name, "train") / mix[name]!)) + 1e-9,
  );
  const weights = Object.fromEntries(names.map((name) => [configNameOf(name), mix[name]]));
  const configs = {
    ...Object.fromEntries(defined.map((task) => [configNameOf(task.name), configOf(task)])),
    "recommended-mix": { mix: weights, rows: { train } },
  };
  const needs = Object.entries({ plugins, requirements }).filter(
    ([, list]) => defined.length > 0 && list.length > 0,
  );
  const recipe = yamlOf({ ...Object.fromEntries(needs), configs }, 2);
  // An auxiliary may have helped by its many rows, which a scarce target leaves no room for.
  const cuts = names
    .map((name) => ({ name, kept: Math.round(train * mix[name]!), all: data.rowCount(name, "train") }))
    .filter(({ kept, all }) => kept < all * MUCH_CUT)
    .map(
      ({ name, kept, all }) =>
        `# A mix repeats no row, so this one has room for ${kept} of the ${all} rows of ${name}.\n`,
    );
  return cuts.length === 0
    ? recipe
    : `${recipe}${cuts.join("")}# A study's stage draws on them all: ${yamlOf({ train: mix }, 1)}`;
}

export function planSweeps(study: Study, data: StudyData): SweepPlan[] {
  return study.sweeps.map((sweep) => ({
    ...sweep,
    points: sweep.points.map(({ value, condition, mix, setting }) => {
      const nested = setting?.path.reduceRight((inner, key) => ({ [key]: inner }), setting.value);
      return { value, condition, recipe: mix ? recipeOfMix(mix, study, data) : yamlOf(nested as object, 2) };
    }),
  }));
}
