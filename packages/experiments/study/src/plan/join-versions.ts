/** Makes one study of the versions that its swept keys stand for. What they share runs once. */
import { fingerprint, keyName } from "@crosstrain/files";
import type { Candidate, SweepPlan } from "@crosstrain/results";
import { twinsOf } from "./choice.ts";
import type { Condition, NamedStage, Study } from "./study.ts";
import { showValue, type SweptKey } from "./swept-keys.ts";

export interface StudyVersion {
  picks: number[];
  study: Study;
}

function unique<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [fingerprint(keyOf(item)), item])).values()];
}

/** One version may use a task, or a split, that another does not. */
function joinTasks(tasks: Study["generated"]): Study["generated"] {
  const byName = new Map<string, Study["generated"][number]>();
  for (const task of tasks)
    byName.set(task.name, { ...task, rows: { ...byName.get(task.name)?.rows, ...task.rows } });
  return [...byName.values()];
}

class Namer {
  constructor(
    private readonly swept: SweptKey[],
    private readonly versions: StudyVersion[],
  ) {}

  /** The places of the swept keys that change something, such as one stage's settings. */
  keysBehind(read: (study: Study) => unknown): number[] {
    return [...this.swept.keys()].filter((key) => {
      const others = ({ picks }: StudyVersion): number[] => picks.toSpliced(key, 1);
      const withOutcome = unique(this.versions, (version) => [others(version), read(version.study)]);
      return withOutcome.length > unique(this.versions, others).length;
    });
  }

  suffixed(name: string, keys: number[], picks: number[]): string {
    const values = keys.map(
      (key) => `${this.swept[key]!.name} ${showValue(this.swept[key]!.values[picks[key]!])}`,
    );
    return values.length > 0 ? `${name} (${values.join(", ")})` : name;
  }

  /** Where the study file would say each value. */
  settingOf(keys: number[], picks: number[]): string | undefined {
    const lines = keys.map((key) => {
      const { owner, path, values } = this.swept[key]!;
      return `${keyName([...owner, ...path])}: ${showValue(values[picks[key]!])}`;
    });
    return lines.join("\n") || undefined;
  }
}

export function joinVersions(swept: SweptKey[], versions: StudyVersion[]): Study {
  const first = versions[0]!.study;
  if (versions.length === 1) return first;
  const namer = new Namer(swept, versions);
  const keysOfStages = first.conditions.map(({ stages }, place) =>
    stages.map((_, index) => namer.keysBehind((study) => study.conditions[place]!.stages[index]!.settings)),
  );
  const keysOf = new Map(
    first.conditions.map(({ name }, place) => [
      name,
      [...new Set(keysOfStages[place]!.flat())].sort((a, b) => a - b),
    ]),
  );
  const nameOf = (condition: string, picks: number[]): string =>
    namer.suffixed(condition, keysOf.get(condition)!, picks);

  const conditions = first.conditions.flatMap((_, place) =>
    versions.map(({ picks, study }): Condition => {
      const condition = study.conditions[place]!;
      const named = (stage: NamedStage, index: number): NamedStage => ({
        ...stage,
        name: namer.suffixed(stage.name, keysOfStages[place]![index]!, picks),
      });
      return { ...condition, name: nameOf(condition.name, picks), stages: condition.stages.map(named) };
    }),
  );
  const comparisons = first.comparisons.flatMap((comparison) =>
    versions.map(({ picks }) => {
      const { name, treatment, control } = comparison;
      const keys = [...new Set([...keysOf.get(treatment)!, ...keysOf.get(control)!])];
      return {
        ...comparison,
        name: namer.suffixed(name, keys, picks),
        treatment: nameOf(treatment, picks),
        control: nameOf(control, picks),
      };
    }),
  );
  const shareSweeps = first.sweeps.flatMap((sweep) =>
    versions.map(({ picks }) => ({
      ...sweep,
      name: namer.suffixed(sweep.name, keysOf.get(sweep.control)!, picks),
      control: nameOf(sweep.control, picks),
      points: sweep.points.map((point) => ({ ...point, condition: nameOf(point.condition, picks) })),
    })),
  );
  const ofMixes = first.candidates.flatMap(({ condition, control, filler, mix }) =>
    versions.map(({ picks }): Candidate => ({
      condition: nameOf(condition, picks),
      control: nameOf(control, picks),
      filler: filler && nameOf(filler, picks),
      mix,
    })),
  );
  const settings = new Map(
    [...keysOf].flatMap(([name, keys]) =>
      versions.map(({ picks }) => [nameOf(name, picks), namer.settingOf(keys, picks)] as const),
    ),
  );
  const figures = first.figures?.map(({ title, bars }) => {
    const all = bars.flatMap((bar) =>
      versions.map(({ picks }) => ({
        ...bar,
        group: namer.suffixed(bar.group, keysOf.get(bar.condition)!, picks),
        condition: nameOf(bar.condition, picks),
      })),
    );
    return { title, bars: unique(all, (bar) => bar) };
  });

  // A key is swept in the first condition that it changes, looking first at those that the study asks about.
  const keySweeps = swept.flatMap(({ name, values }, key): SweepPlan[] => {
    const asked = [...first.comparisons, ...first.candidates.map(({ control }) => ({ treatment: control }))];
    const candidates = [...asked.map(({ treatment }) => treatment), ...keysOf.keys()];
    const condition = candidates.find((candidate) => keysOf.get(candidate)!.includes(key));
    if (condition === undefined) return [];
    const comparison = first.comparisons.find(({ treatment }) => treatment === condition);
    const { validation, test } =
      first.targets[0] ?? twinsOf(first, comparison?.evaluation ?? first.evaluations[0]!.name);
    if (!validation || !test) return [];
    const hasControl = comparison && !keysOf.get(comparison.control)!.includes(key);
    return versions.map(({ picks }) => {
      const points = values.map((value, pick) => ({
        value: typeof value === "number" ? value : showValue(value),
        condition: nameOf(condition, picks.with(key, pick)),
      }));
      const otherKeys = keysOf.get(condition)!.filter((other) => other !== key);
      return {
        name: namer.suffixed(`${name} of ${condition}`, otherKeys, picks),
        key: name,
        // Where the key changes the control too, its first value stands for what the user does today.
        control: hasControl ? nameOf(comparison.control, picks) : points[0]!.condition,
        validation,
        test,
        outcome: comparison?.outcome ?? first.outcome,
        points: hasControl ? points : points.slice(1),
      };
    });
  });
  const all = unique([...shareSweeps, ...keySweeps], ({ name }) => name).filter(
    ({ points }) => points.length > 0,
  );
  // A study chooses on one task. The points of a sweep on another stay plain comparisons.
  const sweeps = all.filter(({ test }) => test === all[0]!.test);
  const ofPoints = sweeps.flatMap(({ control, points }) =>
    points.map(({ condition }) => ({ condition, control })),
  );
  const candidates = unique([...ofPoints, ...ofMixes], ({ condition, control }) => [condition, control]);
  const isCandidate = ({ treatment, control }: Study["comparisons"][number]): boolean =>
    candidates.some((candidate) => candidate.condition === treatment && candidate.control === control);
  const ofSweeps = sweeps.slice(0, 1).map(({ validation, test }) => ({ validation, test }));
  return {
    ...first,
    generated: joinTasks(versions.flatMap(({ study }) => study.generated)),
    conditions: unique(conditions, ({ name }) => name),
    comparisons: unique(comparisons, (comparison) => comparison).filter(
      (each) => !(each.isImplied && isCandidate(each)),
    ),
    candidates: candidates.map((candidate) => ({ ...candidate, setting: settings.get(candidate.condition) })),
    targets: first.targets.length > 0 ? first.targets : ofSweeps,
    outcome: sweeps[0]?.outcome ?? first.outcome,
    sweeps,
    figures,
  };
}
