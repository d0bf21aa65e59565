/** The conditions that a short study file stands for. All that train have the same number of steps. */
import { type Candidate, sumOf, type SweepPlan } from "@crosstrain/results";
import { FILLER } from "../data/filler.ts";
import type { NamedTasks } from "./short-form.ts";

type Mix = Record<string, number>;

/** A condition is the base, then stages that each train on a mix for all of the steps or for half. */
export interface Course {
  name: string;
  description: string;
  legs: { name: string; train: Mix; isHalf?: boolean }[];
  /** Those that its base is made from, where that learns them all. By default, the study's. */
  sources?: string[];
}

/** A task, or several targets in the shares of their weights. */
interface Part {
  name: string;
  mix: Mix;
}

export const percent = (fraction: number): string => `${Number((fraction * 100).toPrecision(6))}%`;

function scaled(mix: Mix, total: number): Mix {
  const sum = sumOf(Object.values(mix));
  return Object.fromEntries(
    Object.entries(mix).map(([name, weight]) => [name, Number(((weight / sum) * total).toPrecision(12))]),
  );
}

function mixCourse(name: string, train: Mix, description: string): Course {
  return { name, description, legs: [{ name, train }] };
}

function curriculum(first: Part, second: Part): Course {
  return {
    name: `${first.name} → ${second.name}`,
    description: `Half the steps on ${first.name}, then half on ${second.name}.`,
    legs: [first, second].map(({ name, mix }) => ({ name: `${name} (half)`, train: mix, isHalf: true })),
  };
}

/** The paper's three ways to add a task. */
function orders(auxiliary: Part, target: Part): Course[] {
  const description = `Every step on ${auxiliary.name} and ${target.name} in equal shares.`;
  const mixed = mixCourse(
    `${auxiliary.name} + ${target.name}`,
    { ...auxiliary.mix, ...target.mix },
    description,
  );
  return [mixed, curriculum(auxiliary, target), curriculum(target, auxiliary)];
}

function atShare(auxiliary: string, target: Part, share: number): Course {
  const description = `${percent(share)} of the prompts from ${auxiliary}, and the rest from ${target.name}.`;
  return mixCourse(
    `${percent(share)} ${auxiliary}`,
    { [auxiliary]: share, ...scaled(target.mix, 1 - share) },
    description,
  );
}

export interface Courses {
  /** The untrained model, the control, the candidates, and then the fillers. */
  courses: Course[];
  candidates: Candidate[];
  sweeps: Omit<SweepPlan, "validation" | "test">[];
}

/** Gives the conditions of a search for a mix, the control first. */
export type CoursePlanner = (alone: Mix, auxiliaries: string[]) => Course[];

const mixOfTargets = (targets: NamedTasks["targets"]): Mix =>
  scaled(Object.fromEntries(targets.map(({ name, weight = 1 }) => [name, weight])), 1);

export function plannedCourses({ targets, auxiliaries }: NamedTasks, planner: CoursePlanner): Courses {
  const courses = planner(mixOfTargets(targets), auxiliaries);
  const candidates = courses
    .slice(1)
    .map(({ name, legs }) => ({ condition: name, control: courses[0]!.name, mix: legs[0]!.train }));
  return { courses, candidates, sweeps: [] };
}

export function coursesOf(
  { targets, auxiliaries }: NamedTasks,
  shares: number[] | undefined,
  hasFiller: boolean,
): Courses {
  const target = {
    name: targets.map(({ name }) => name).join(" and "),
    mix: mixOfTargets(targets),
  };
  const control = mixCourse(`${target.name} alone`, target.mix, `Every step on ${target.name}.`);
  const treatments = auxiliaries.flatMap((name) =>
    shares
      ? shares.map((share) => ({ share, course: atShare(name, target, share) }))
      : orders({ name, mix: { [name]: 1 } }, target).map((course) => ({ share: 0.5, course })),
  );
  const fillers = (hasFiller ? (shares ?? [0.5]) : []).map((share) => ({
    ...atShare(FILLER, target, share),
    description: `${percent(share)} of the prompts are random strings to copy. It shows what any data would add.`,
  }));
  return {
    courses: [
      { name: "base", description: "The model before this training.", legs: [] },
      control,
      ...treatments.map(({ course }) => course),
      ...fillers,
    ],
    candidates: treatments.map(({ share, course: { name, legs } }) => ({
      condition: name,
      control: control.name,
      filler: hasFiller ? atShare(FILLER, target, share).name : undefined,
      mix: legs.length === 1 ? scaled(legs[0]!.train, 1) : undefined,
    })),
    sweeps: (shares ? auxiliaries : []).map((name) => ({
      name: `Share of ${name}`,
      key: "share",
      control: control.name,
      points: shares!.map((share) => ({ value: share, condition: atShare(name, target, share).name })),
    })),
  };
}
