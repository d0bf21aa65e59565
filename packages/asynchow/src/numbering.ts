import { hash64, hashHex, Random } from "@crosstrain/core";
import { followersOf, type Plan, workingOrder } from "./plan.ts";
import { secondsOf } from "./units.ts";

/** Describes each step by its length and by all that lies on one side of it, and not by its number. */
function describe(plan: Plan, order: readonly number[], links: readonly (readonly number[])[]): string[] {
  const marks = plan.steps.map(() => "");
  for (const step of order) {
    const linked = links[step]!.map((other) => marks[other]!).sort();
    marks[step] = hashHex(`${secondsOf(plan.steps[step]!.duration)} ${linked.join("")}`);
  }
  return marks;
}

/** A random order in which the steps could really be done. */
function workableOrder(plan: Plan, steps: readonly number[], random: Random): number[] {
  const order = new Set<number>();
  while (order.size < steps.length) {
    order.add(
      random.pick(
        steps.filter(
          (step) => !order.has(step) && plan.steps[step]!.after.every((other) => order.has(other)),
        ),
      ),
    );
  }
  return [...order];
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
  const marks = past.map((mark, step) => mark + future[step]!);
  const sorted = order.sort((a, b) => Number(marks[a]! > marks[b]!) - Number(marks[a]! < marks[b]!));
  const random = new Random(...hash64(sorted.map((step) => marks[step]).join("")), 0);
  const listed = random.chance(shuffledShare) ? random.shuffle(sorted) : workableOrder(plan, sorted, random);
  return {
    goal: plan.goal,
    steps: listed.map((step) => {
      const { text, duration, after } = plan.steps[step]!;
      return { text, duration, after: after.map((other) => listed.indexOf(other)).sort((a, b) => a - b) };
    }),
  };
}
