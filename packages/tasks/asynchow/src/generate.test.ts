import { idOf, LEVELS, randomStream, splitOf } from "@crosstrain/core";
import { describe, expect, test } from "vitest";
import { activityGroups } from "./activities.ts";
import { asynchowGraph, asynchowLanguage as task, makePlan } from "./index.ts";
import { numberSteps } from "./numbering.ts";
import { followersOf } from "./plan.ts";

function draw(settings, tries, view = task) {
  const stream = randomStream(0, "plans");
  return Array.from({ length: tries }, (_, i) => view.generate(stream(i), settings)).filter(Boolean);
}

const shareOf = (plans, has) => plans.filter(has).length / plans.length;
const random = () => randomStream(0, "test")(0);

test("every activity has three essential steps, and a group can fill the largest plan", () => {
  for (const group of activityGroups()) {
    for (const { essential } of group) expect(essential).toHaveLength(3);
  }
  const plans = draw({ ...task.levels.hard, steps: [60, 60] }, 200);
  expect(plans.length).toBeGreaterThan(150);
  expect(plans.every(({ steps }) => steps.length === 60)).toBe(true);
});

describe.each(LEVELS)("%s", (level) => {
  const plans = draw(task.levels[level], 18_000);

  test("there are enough distinct plans for every split, all of this level", () => {
    const ids = [...new Set(plans.map((plan) => idOf(task, plan)))];
    expect(ids.filter((id) => splitOf(id) === "test").length).toBeGreaterThan(500);
    expect(ids.filter((id) => splitOf(id) === "train").length).toBeGreaterThan(5000);
    expect(shareOf(plans, (plan) => task.levelOf(plan) === level)).toBe(1);
  });

  test("both views draw the same plans", () => {
    expect(draw(task.levels[level], 200, asynchowGraph)).toEqual(draw(task.levels[level], 200));
  });

  test("plans have forks, joins, free steps, shuffled numbers and mixed units", () => {
    const kinds = {
      fork: (plan) => followersOf(plan).some((later) => later.length > 1),
      join: ({ steps }) => steps.some(({ after }) => after.length > 1),
      free: (plan) => followersOf(plan).some((later, i) => later.length + plan.steps[i].after.length === 0),
      shuffled: ({ steps }) => steps.some(({ after }, i) => after.some((earlier) => earlier > i)),
      mixed: ({ steps }) => new Set(steps.map(({ duration }) => duration[0].unit)).size > 1,
    };
    for (const [kind, has] of Object.entries(kinds)) expect(shareOf(plans, has), kind).toBeGreaterThan(0.05);
  });

  test("adding every step, or taking the longest, seldom works; an echoed prompt never does", () => {
    const some = plans.slice(0, 1000);
    const accuracy = (write) =>
      shareOf(
        some,
        (plan) => task.score(task.groundTruth(plan), write(plan, random()), { lenient: true }).acc,
      );
    expect(accuracy(task.baselines.sum_of_steps.write)).toBeLessThan(0.1);
    expect(accuracy(task.baselines.longest_step.write)).toBeLessThan(0.05);
    expect(accuracy(task.prompt)).toBe(0);
    expect(accuracy(asynchowGraph.prompt)).toBe(0);
  });

  test("a plan cannot come back under other step numbers, and so in another split", () => {
    for (const plan of plans.slice(0, 500)) {
      const named = plan.steps.map((step, i) => ({
        ...step,
        name: `s${i}`,
        after: step.after.map((j) => `s${j}`),
      }));
      const renumbered = numberSteps(makePlan(random().shuffle(named)), task.levels[level].shuffled);
      expect(task.canonical(renumbered)).toBe(task.canonical(plan));
    }
  });
});

test("some easy plans are plain chains, unless the settings keep no shortcut", () => {
  const isChain = (plan) => task.size(plan) === 2 * plan.steps.length + 3;
  expect(shareOf(draw(task.levels.easy, 2000), isChain)).toBeGreaterThan(0.02);
  expect(shareOf(draw({ ...task.levels.easy, keepShortcuts: 0 }, 2000), isChain)).toBe(0);
});

test("a size that no plan of so many steps has is refused", () => {
  expect(task.checkSettings({ ...task.levels.easy, steps: [8, 9] })).toMatchObject({ key: "size" });
  for (const level of LEVELS) expect(task.checkSettings(task.levels[level])).toBeUndefined();
});
