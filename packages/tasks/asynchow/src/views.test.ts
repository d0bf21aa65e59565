import { idOf } from "@crosstrain/core";
import { expect, test } from "vitest";
import { asynchowGraph, asynchowLanguage, durationText } from "./index.ts";

const STEPS = `To brew (good) tea, here are the steps and the times needed for each step.
Step 1. Steep for 5 minutes (or 3 minutes) (1 hours 30 minutes)
Step 2. Wärm the pot, as in step 9. (0 min)
Step 3. Boil the water (2 min)
Step 4. Find a book (20 sec)

These ordering constraints need to be obeyed when executing above steps:
`;
const EDGES = "{'1': ['END'], '2': ['1'], '3': ['2', '1'], '4': ['END'], 'END': [], 'START': ['4', '3']}";
const TIMES = "{'3': '120 seconds', '1': '90 min', '4': '20 sec', '2': '0 hours'}";

test("the official quirks are read, and the id is free of view and wording", () => {
  const plan = asynchowLanguage.parse(
    `${STEPS}Step 3 must precede step 1 and 2.\r\nStep 2 must precede step 1.`,
  );
  expect(plan.goal).toBe("brew (good) tea");
  expect(plan.steps.map(({ text, duration, after }) => [text, durationText(duration), after])).toEqual([
    ["Steep for 5 minutes (or 3 minutes)", "1 hour 30 minutes", [1, 2]],
    ["Wärm the pot, as in step 9.", "0 minutes", [2]],
    ["Boil the water", "2 minutes", []],
    ["Find a book", "20 seconds", []],
  ]);
  expect(asynchowLanguage.groundTruth(plan)).toBe('{"seconds":[5520,5520]}');
  expect(asynchowLanguage.size(plan)).toBe(13);
  expect(idOf(asynchowLanguage, plan), "ids never change").toMatchInlineSnapshot(`"86aa983a71d15c38"`);
  for (const graph of [`${EDGES}\n${TIMES}`, `${EDGES} ${TIMES}`.replaceAll("'", '"')]) {
    expect(idOf(asynchowGraph, asynchowGraph.parse(graph))).toBe(idOf(asynchowLanguage, plan));
  }
});

const waits = (rules) => asynchowLanguage.parse(STEPS + rules).steps.map(({ after }) => after.join());

test.each([
  "Before starting LATER, complete step 3.",
  "Step 3 must precede LATER.",
  "Upon completing step 3, proceed to LATER.",
  "After step 3, LATER should commence.",
  "Prioritize step 3 before advancing to LATER.",
  "Step 3 is a prerequisite for LATER.",
  "Initiate LATER subsequent to step 3.",
  "Ensure step 3 is done before LATER.",
  "Sequence the tasks: firstly step 3, then LATER.",
  "LATER follows the completion of step 3.",
  "You gotta deal with 3 before hittin' the LATER.",
])("%j is read, for one step and for several", (wording) => {
  const rule = (later) =>
    wording.replace(
      "LATER",
      wording.includes("step 3") || wording.startsWith("Step") ? `step ${later}` : later,
    );
  expect(waits(rule("1"))).toEqual(["2", "", "", ""]);
  expect(waits(rule("1, 2 and 4"))).toEqual(["2", "2", "", "2"]);
});

test("so are a plan with no rules, rules said again as a graph, and steps typed loosely", () => {
  expect(waits("All steps can be executed in parallel.")).toEqual(["", "", "", ""]);
  const again =
    "As a graph:\n[('3', '1')]\nValues: [1]\nAs times:\n{'1': '2 min'}\n    [GRAPH]\n\nQuestion: How long?\nAnswer:";
  expect(waits(`    Step 3 must precede step 1.\n${again}`)).toEqual(["2", "", "", ""]);
  expect(waits("Step 5.rest.(2 min)\nstep 6) Go (1 min).\nStep 6 depends on steps 1 and 5").slice(4)).toEqual(
    ["", "0,4"],
  );
});

test.each([
  ["[('1', '2')]", "Cannot read the rule"],
  ["All steps can be executed in parallel.\nStep 1 must precede step 2.", "also gives a rule"],
  ["Step 1 goes well with step 2.", "Cannot read the rule"],
  ["Boil the water before you warm the pot.", "Cannot read the rule"],
  ["Step 1 must precede step 7.", "step 7, which the plan does not have"],
  ["Step 7 must precede step 1.", "step 7, which the plan does not have"],
  ["Step 1 must precede step 2.\nStep 1 must follow step 2.", "cycle: 1 -> 2 -> 1"],
  ["Step 4. Again (1 min)", "Step 4 is listed twice"],
  ["Step 5. Wait (a while)", '"a while" is not a duration'],
  ["Step 5. Wait (1.5 months)", "has no one length"],
  ["Step 5. Wait", "does not end with a duration"],
])("the line %j is refused", (line, cause) => {
  expect(() => asynchowLanguage.parse(STEPS + line)).toThrow(cause);
});

test.each([
  [EDGES, "then a dict of durations"],
  [EDGES.replace("['4', '3']", "['3']") + TIMES, "Node 4 lies on no path"],
  [EDGES.replace("'4': ['END']", "'4': []") + TIMES, "Node 4 lies on no path"],
  [EDGES.replace("'4': ['END']", "'4': ['5']") + TIMES, "Node 5 has no duration"],
  [EDGES + TIMES.replace("'2'", "'3'"), "Node 3 is listed twice"],
  [EDGES.replace("'1': ['END']", "'1': ['3']") + TIMES, "cycle"],
])("the graph %s is refused", (prompt, cause) => {
  expect(() => asynchowGraph.parse(prompt)).toThrow(cause);
});
