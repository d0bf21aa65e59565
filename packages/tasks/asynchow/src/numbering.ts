import { Random, scramble } from "@crosstrain/core";
import { followersOf, type Plan, workingOrder } from "./plan.ts";
import { secondsOf } from "./units.ts";

/** Describes each step by its length and by all that lies on one side of it, and not by its number. */
function describe(plan: Plan, order: readonly number[], links: readonly (readonly number[])[]): number[] {
  const marks = plan.steps.map(() => 0);
  for (const step of order) {
    let linked = 0;
    for (const other of links[step]!) linked = (linked + marks[other]!) | 0;
    marks[step] = scramble(scramble(secondsOf(plan.steps[step]!.duration) + 1) ^ scramble(linked + 1));
  }
  return marks;
}

/** An order in which the steps could really be done: each as it comes, but behind those that it waits for. */
function workableOrder(plan: Plan, steps: readonly number[]): number[] {
  const order: number[] = [];
  const place = (step: number): void => {
    if (order.includes(step)) return;
    const { after } = plan.steps[step]!;
    if (after.length === 1) place(after[0]!);
    else for (const other of steps) if (after.includes(other)) place(other);
    order.push(step);
  };
  steps.forEach(place);
  return order;
}

/**
 * Numbers the steps at random, but with a generator seeded by the plan's shape and lengths. Ids depend on
 * the numbering, so a free shuffle would let a test plan stand in train under other step numbers.
 */
export function numberSteps(plan: Plan, shuffledShare: number): Plan {
  const order = workingOrder(plan);
  const past = describe(
    plan,
    order,
    plan.steps.map(({ after }) => after),
  );
  const future = describe(plan, [...order].reverse(), followersOf(plan));
  order.sort((a, b) => past[a]! - past[b]! || future[a]! - future[b]!);
  const random = new Random(past[order[0]!]!, future[order[0]!]!, past[order.at(-1)!]!);
  random.shuffle(order);
  const listed = random.chance(shuffledShare) ? order : workableOrder(plan, order);
  return {
    goal: plan.goal,
    steps: listed.map((step) => {
      const { text, duration, after } = plan.steps[step]!;
      return { text, duration, after: after.map((other) => listed.indexOf(other)).sort((a, b) => a - b) };
    }),
  };
}
