import { PROBE_MEANINGS, searchProbes } from "@crosstrain/dfs";
import { expect, test } from "vitest";
import { satTrace } from "./search.ts";

function probesOf(formula) {
  const prompt = `[GOAL] T [BUDGET] 12 [STATE] ${formula} [STEP]`;
  const problem = satTrace.parse(prompt);
  const { text: solution } = satTrace.solve(problem, undefined, satTrace.levels.hard);
  return searchProbes(satTrace, { prompt, groundTruth: satTrace.groundTruth(problem), solution });
}

// With v1 true, both values of v2 fail, so the teacher stays once, climbs, and stays again.
const [recovery, joints] = probesOf("!v1 | v2 & !v1 | !v2");

test("recovery goes on from the first dead end, and takes any way to the goal", () => {
  expect(recovery.text).toMatch(/\[STEP\] v1 T \[EVAL\] .* \[STEP\] v2 T \[EVAL\] F$/);
  const verdicts = [
    joints.text.slice(recovery.text.length),
    "[BACKTRACK] [BACKTRACK] [STEP] v1 F [EVAL] T",
    "[END]",
    "",
  ];
  expect(verdicts.map((reply) => recovery.judge(reply)[0].right)).toEqual([true, true, false, false]);
});

test("the teacher's own words pass every joint", () => {
  const judged = joints.judge(joints.text);
  expect(judged.every(({ right }) => right)).toBe(true);
  expect(new Set(["recovery", ...judged.map(({ name }) => name)])).toEqual(
    new Set(Object.keys(PROBE_MEANINGS)),
  );
});

test.each([
  ["[EVAL] F [RES]", "[EVAL] T [RES]", "evaluate a step"],
  ["[RES] INVALID", "[RES] VALID", "declare the dead end"],
  ["INVALID [BACKTRACK]", "INVALID [END]", "backtrack"],
  ["[BUDGET] 11", "[BUDGET] 12", "count the budget"],
  ["10 [BACKTRACK]", "10 [GOAL]", "climb"],
  ["11 [GOAL]", "11 [BACKTRACK]", "stay"],
  ["9 [GOAL] T [STATE] !v1", "9 [GOAL] T [STATE] v1", "restore the state"],
  ["[STEP] v1 F", "[STEP] v1 T", "take the next move"],
  ["[END]", "[STATE]", "end cleanly"],
])("predicting %j as %j fails only: %s", (words, slip, name) => {
  const failed = joints.judge(joints.text.replace(words, slip)).filter(({ right }) => !right);
  expect(failed).toEqual([{ name, right: false }]);
});

test("a problem that is solved at the first try has no probe", () => {
  expect(probesOf("v1 | v2")).toEqual([]);
});
