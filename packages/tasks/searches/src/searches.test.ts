import { idOf, InputError, LEVELS, randomStream } from "@crosstrain/core";
import { describe, expect, test } from "vitest";
import { BRUTE_FORCE } from "./brute-force.test-support.ts";
import { SEARCH_FAMILIES } from "./index.ts";

function drawn(task, level, count, changes = {}) {
  const settings = { ...task.levels[level], ...changes };
  const stream = randomStream(0, task.problemKind);
  const rows = [];
  for (let index = 0; rows.length < count; index++) {
    if (index > 1000 * count) throw new Error(`${task.id} has too few problems under these settings.`);
    const random = stream(index);
    const problem = task.generate(random, settings);
    if (!problem) continue;
    const { text: solution } = task.solve(problem, random, settings);
    rows.push({ problem, random, solution, truth: task.groundTruth(problem) });
  }
  return rows;
}

const treesOf = (task, ...request) =>
  drawn(task, ...request).map(({ truth, solution }) => task.searchTree(truth, solution));

describe.each(SEARCH_FAMILIES)("$name", ({ name, tasks: [trace, answer] }) => {
  const candidates = (state, first) => [...BRUTE_FORCE[name](state, first)];

  test.each(LEVELS)("%s: the teacher leaves exactly the states that brute force cannot solve", (level) => {
    for (const { nodes } of treesOf(trace, level, level === "easy" ? 25 : 8)) {
      for (const { state, leftAt } of nodes.filter(({ outcome }) => outcome === "open")) {
        expect([state, candidates(state, nodes[0].state).some(([, right]) => right)]).toEqual([
          state,
          leftAt === undefined,
        ]);
      }
    }
  });

  test("the verifier agrees with brute force on every candidate answer", () => {
    for (const { problem, truth } of drawn(answer, "easy", 8)) {
      const disputed = candidates(problem.state).filter(
        ([items, right]) =>
          answer.score(truth, `<answer>${items.join(", ")}</answer>`, {}).acc !== Number(right),
      );
      expect(disputed).toEqual([]);
    }
  });

  test("at least half of the hard solutions back out of a dead end", () => {
    expect(
      treesOf(trace, "hard", 100).filter((tree) => tree.solvedAfterDeadEnd).length,
    ).toBeGreaterThanOrEqual(50);
  });

  test("its ladder runs from below easy to beyond hard", () => {
    const work = (level, changes) =>
      drawn(trace, level, 30, changes).reduce((sum, { solution }) => sum + solution.length, 0);
    const rungs = trace.ladder.map((changes) => work("easy", changes));
    expect(rungs).toEqual(rungs.toSorted((a, b) => a - b));
    expect(rungs[0]).toBeLessThan(work("easy"));
    expect(rungs.at(-1)).toBeGreaterThan(work("hard"));
  });

  test("backtracks and climbs keep the problems that take so many", () => {
    for (const { nodes, backtracks } of treesOf(trace, "hard", 5, {
      backtracks: [4, 8],
      climbs: [1, 2],
      maxTokens: 4000,
    })) {
      expect([4, 5, 6, 7, 8]).toContain(backtracks);
      expect([1, 2]).toContain(nodes.filter(({ outcome, leftAt }) => outcome === "open" && leftAt).length);
    }
  });

  test.runIf("sharedSymbols" in trace.settings).each([
    [1, 0],
    [0, 1],
    [1, 1],
  ])(
    "sharedSymbols %d and sharedSeparators %d change only the spelling",
    (sharedSymbols, sharedSeparators) => {
      for (const task of [trace, answer]) {
        const own = drawn(task, "easy", 10);
        drawn(task, "easy", 10, { sharedSymbols, sharedSeparators }).forEach(
          ({ problem, truth, solution }, index) => {
            expect(/v\d/.test(problem.state)).toBe(sharedSymbols === 1);
            if (sharedSeparators) expect(problem.state).not.toMatch(/[,;]/);
            expect(solution).not.toMatch(/(\[STEP\]|Move) !/);
            expect(idOf(task, problem)).toBe(idOf(task, own[index].problem));
            expect(task.score(truth, solution, { strict: true }).reason).toBe("correct");
            if (sharedSymbols) expect(task.score(truth, own[index].solution, {}).acc).toBe(0);
          },
        );
      }
    },
  );

  test("no other family takes its ground truth", () => {
    const [{ truth }] = drawn(trace, "easy", 1);
    for (const other of SEARCH_FAMILIES.filter((family) => family.name !== name).flatMap(
      ({ tasks }) => tasks,
    )) {
      expect(() => other.score(truth, "", {})).toThrow(InputError);
    }
  });
});

describe("notations", () => {
  const [trace] = SEARCH_FAMILIES.find(({ name }) => name === "notations").tasks;

  test("most problems open with a group in a layout of its own", () => {
    const layouts = drawn(trace, "hard", 200).map(({ problem }) =>
      problem.state
        .split(/[;&]/)[0]
        .replace(/\b\d/g, "0")
        .replace(/v\d/g, "V")
        .replace(/\b[a-h]\b/g, "a"),
    );
    expect(new Set(layouts).size).toBeGreaterThan(100);
  });

  test.each(["1 ; 1 2", "a 1 2 ; 1 2", "1 2 ; a", "1 , 2 ; 1 2", "1 2 ; 1 1", "1 2 a 3 ; 1"])(
    "refuses %j, which has no one reading",
    (state) =>
      expect(() => trace.score(JSON.stringify({ notations: state, budget: 1 }), "", {})).toThrow(InputError),
  );
});

describe("an answer", () => {
  const reasonFor = (name, state, text) =>
    SEARCH_FAMILIES.find((family) => family.name === name).tasks[1].score(
      JSON.stringify({ [name]: state }),
      text,
      {},
    ).reason;

  test.each([
    "<answer>a=T, c=T, b=F</answer>",
    "<answer>\n1. b: true\n2. a: false\n3. c: false\n</answer>",
    String.raw`\boxed{a = \text{True},\ b = \text{False},\ c = \text{True}}`,
    '<answer>{"a": true, "b": false, "c": true}</answer>',
  ])("may be written %j", (text) => expect(reasonFor("parity", "a = c ; b != c", text)).toBe("correct"));

  test.each(["a -> c -> d", "a → c → d", "[a, c, d]", "c, then d"])("may give a route as %j", (text) =>
    expect(reasonFor("maze", "a > d ; a : b , c ; c : a , d", `<answer>${text}</answer>`)).toBe("correct"),
  );

  test.each(["!v2, v4", "v2, v4"])("may keep or drop a name's sign: %j", (text) =>
    expect(reasonFor("matching", "!v2 | v4 & v4", `<answer>${text}</answer>`)).toBe("correct"),
  );

  test("cannot be asked of a state that gives one name both signs", () =>
    expect(() => reasonFor("matching", "v2 | v4 & !v2", "")).toThrow(InputError));

  test.each([
    ["b or a, c", "several_answers"],
    ["b, c, a", "wrong_answer"],
    ["b", "wrong_answer"],
  ])("%j earns nothing: %s", (text, reason) =>
    expect(reasonFor("matching", "a , b ; a , c", `<answer>${text}</answer>`)).toBe(reason),
  );
});
