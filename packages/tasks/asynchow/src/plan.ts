import { ImportError, InputError } from "@crosstrain/core";
import { type Duration, secondsOf } from "./units.ts";

export const MAX_PLAN_STEPS = 1000;

/** With `MAX_PLAN_STEPS`, this keeps every sum exact in a double. It is about 31,000 years. */
export const MAX_STEP_SECONDS = 1e12;

/** The largest size of an easy plan (Appendix D.3). */
export const EASY_SIZE = 14;

export interface PlanStep {
  /** A graph prompt gives none. */
  text?: string;
  duration: Duration;
  /** The steps that must be over before this one starts: indices from 0, rising. */
  after: readonly number[];
}

/** Steps that may run side by side, unless one must wait for another. Prompts number them from 1. */
export interface Plan {
  /** What the steps achieve, to follow "to": "bake a loaf of bread". */
  goal?: string;
  steps: readonly PlanStep[];
}

/** For each step, the steps that wait for it. */
export function followersOf({ steps }: Plan): number[][] {
  const followers = steps.map((): number[] => []);
  steps.forEach(({ after }, step) => {
    for (const earlier of after) followers[earlier]!.push(step);
  });
  return followers;
}

/** The steps whose list is empty: the last ones, given their followers. */
export function withNone(lists: readonly (readonly number[])[]): number[] {
  return lists.map((_, step) => step).filter((step) => lists[step]!.length === 0);
}

export function firstSteps({ steps }: Plan): number[] {
  return withNone(steps.map(({ after }) => after));
}

/** The steps by number, but each behind those that it waits for. Throws `PlanCycleError` if none can be. */
export function workingOrder({ steps }: Plan, nameOf = (step: number): string => String(step + 1)): number[] {
  const order: number[] = [];
  const isPlaced = steps.map(() => false);
  const waiting: number[] = [];
  for (let first = 0; first < steps.length; first++) {
    if (!isPlaced[first]) waiting.push(first);
    while (waiting.length > 0) {
      const step = waiting[waiting.length - 1]!;
      const earlier = steps[step]!.after.find((other) => !isPlaced[other]);
      if (earlier === undefined) {
        isPlaced[step] = true;
        order.push(waiting.pop()!);
      } else if (!waiting.includes(earlier)) waiting.push(earlier);
      else {
        const cycle = [...waiting.slice(waiting.indexOf(earlier)), earlier].reverse();
        throw new PlanCycleError(`The plan has a cycle: ${cycle.map(nameOf).join(" -> ")}.`);
      }
    }
  }
  return order;
}

/** A plan with a cycle. Importers count it as unsolvable, and not as a damaged file. */
export class PlanCycleError extends ImportError {
  constructor(message: string) {
    super(message, { reason: "cycle" });
  }
}

export interface NamedStep {
  /** How the source refers to this step, such as `3` or `knead`. */
  name: string;
  text?: string;
  duration: Duration;
  after: readonly string[];
}

/**
 * Builds a plan, or throws `InputError` with the cause. Steps named 1 to n keep those numbers;
 * others are numbered in the order given.
 */
export function makePlan(named: readonly NamedStep[], goal?: string): Plan {
  if (named.length === 0) throw new InputError("The plan has no steps.");
  if (named.length > MAX_PLAN_STEPS) {
    throw new InputError(`The plan has ${named.length} steps; the limit is ${MAX_PLAN_STEPS}.`);
  }
  const numbered = named.every(({ name }) => /^[1-9]\d*$/.test(name) && Number(name) <= named.length);
  const ordered = numbered ? [...named].sort((a, b) => Number(a.name) - Number(b.name)) : named;
  const indexByName = new Map<string, number>();
  for (const { name } of ordered) {
    if (indexByName.has(name)) throw new InputError(`Step ${name} is listed twice.`);
    indexByName.set(name, indexByName.size);
  }
  const steps = ordered.map(({ name, text, duration, after }): PlanStep => {
    if (!(secondsOf(duration, "highest") <= MAX_STEP_SECONDS)) {
      throw new InputError(`Step ${name} takes longer than the limit of ${MAX_STEP_SECONDS} seconds.`);
    }
    const indices = [...new Set(after)].map((earlier) => {
      const index = indexByName.get(earlier);
      if (index !== undefined) return index;
      throw new InputError(`Step ${name} waits for step ${earlier}, which the plan does not have.`);
    });
    return { text: oneLine(text), duration, after: indices.sort((a, b) => a - b) };
  });
  const plan = { goal: oneLine(goal), steps };
  workingOrder(plan, (step) => ordered[step]!.name);
  return plan;
}

/** A line break in a step's text would read back as another step. */
function oneLine(text: string | undefined): string | undefined {
  return text?.replace(/\s{2,}|[^\S ]/g, " ").trim() || undefined;
}

/** Nodes plus edges, counting START, END and their edges, as the official data does. */
export function planSize({ steps }: Plan): number {
  const isLast = steps.map(() => true);
  let edges = 0;
  for (const { after } of steps) {
    edges += Math.max(after.length, 1);
    for (const earlier of after) isLast[earlier] = false;
  }
  return steps.length + 2 + edges + isLast.filter(Boolean).length;
}

/** Lengths in seconds and edges only, so `60 min` and `1 hour` are one plan. */
export function canonicalPlan({ steps }: Plan): string {
  let text = "";
  for (const { duration, after } of steps) {
    text += `${secondsOf(duration, "lowest")}-${secondsOf(duration, "highest")}<${after.join()};`;
  }
  return text;
}
