import { randomStream } from "@crosstrain/core";
import { describe, expect, test } from "vitest";
import { satAnswer as task } from "./search.ts";

const stream = randomStream(1, "test");
const r = String.raw;

/** Its only model is v1=T v2=F v3=F, so a value that is misread cannot pass. */
const TRUTH = '{"clauses":[[1],[-1,-2],[2,-3]]}';
const verdictOf = (answer: string) => task.score(TRUTH, `<answer>${answer}</answer>`, {});

describe("scoring", () => {
  test.each([
    "v1=T v2=F v3=F",
    "v3 = false, v2 = False and V1 = TRUE.",
    "v1 T; v2 F; v3 F",
    "x1=1,x2=0,x3=0",
    "v₁ → ⊤, v₂ → ⊥, v₃ → ⊥",
    "v1 is true, v2 is false, v3 is false",
    "- **v1**: T\n- **v2**: F\n- **v3**: F",
    "1. v1=T\n2. v2=F\n3. v3=F",
    '```json\n{"v1": true, "v2": false, "v3": false}\n```',
    r`v_1 = \text{True},\ v_{2} = \mathrm{F},~v_3 = \bot`,
    r`\begin{aligned} v_1 &= T \\ v_2 &= F \\ v_3 &= F \end{aligned}`,
    "v1 = T, v2 = v3 = F",
    "(v1, v2, v3) = (T, F, F)",
    "v1=T v1=T v2=F v3=F v4=any v9=F",
    "v1=T !v2=T v3=F",
    "v1 & !v2 & ¬v3",
    "v1, ~v2, -v3",
    r`v_1 \land \neg v_2 \land \lnot v_3`,
    "v1 and not v2 and not v3",
    "1 -2 -3 0",
    "T F F",
    "[1, 0, 0]",
  ])("%j is the model", (answer) => expect(verdictOf(answer).reason).toBe("correct"));

  test.each([
    ["^v1=T v2=F v3=T", "wrong_answer"],
    ["^v1=T v2=F", "wrong_answer"],
    ["^v1=T v2=F v3=any", "wrong_answer"],
    ["^v11=T v2=F v3=F", "wrong_answer"],
    ["v1=T v2=F v3=F ^v1=F", "contradiction"],
    ["^v1 !v1 !v2 !v3", "contradiction"],
    ["^1 -1 -2 -3", "contradiction"],
    ["v1=T v2=F v3=F ^or v3=T", "several_answers"],
    ["v1=T v2=F v3=F^/T", "several_answers"],
    ["v1 & !v1 ^| !v2 & v2 | !v3", "several_answers"],
    ["v1=T v2=F ^v3=F T", "bad_format"],
    ["v2=F v3=F ^v1", "bad_format"],
    ["v1=^Tomato v2=F v3=F", "bad_format"],
    ["v1=^not true v2=F v3=F", "bad_format"],
    ["v1=^2 v2=F v3=F", "bad_format"],
    ["^T F", "bad_format"],
    ["^satisfiable", "bad_format"],
  ])("%j is %s", (marked, reason) => {
    const at = "<answer>".length + marked.indexOf("^");
    expect(verdictOf(marked.replace("^", ""))).toEqual({ score: 0, acc: 0, reason, at });
  });

  test("a clause that is always true needs no value", () => {
    expect(task.score('{"clauses":[[1,-1],[2]]}', r`\boxed{v2=T}`, {}).acc).toBe(1);
  });

  test.each([
    ["So v1 = True, v2 = False and v3 = False.", 1],
    ["The values:\n- v1: T\n- v2: F\n- v3: F\n", 1],
    [r`So \(v_1 = \text{True}\), \(v_2 = \text{False}\) and \(v_3 = \text{False}\).`, 1],
    ["v1=F v2=F v3=F or v1=T v2=F v3=F", 0],
  ])("lenient mode gives %j %i", (completion, acc) => {
    expect(task.score(TRUTH, completion, { lenient: true }).acc).toBe(acc);
    expect(task.score(TRUTH, completion, {}).reason).toBe("no_answer");
  });
});

test("every wording reads back, and its echo earns nothing even where its example is a model", () => {
  const problem = { clauses: [[-2], [1, 3]] };
  const prompts = new Set(Array.from({ length: 200 }, (_, index) => task.prompt(problem, stream(index))));
  expect(prompts.size).toBe(15);
  for (const prompt of prompts) {
    expect(task.parse(prompt)).toEqual(problem);
    expect(task.score(task.groundTruth(problem), prompt, { lenient: true }).acc).toBe(0);
  }
});

test("steps are what the solver did", () => {
  const problem = { clauses: JSON.parse("[[-1,-2],[-1,2]]") };
  const labels = ["step:assign", "unit_propagation", "conflict", "unit_propagation", "step:assign"];
  expect(task.steps(problem, "")).toEqual(labels);
});
