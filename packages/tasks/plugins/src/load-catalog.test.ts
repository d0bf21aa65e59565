import { cpSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CATALOG, sampleRows } from "@crosstrain/catalog";
import { InputError } from "@crosstrain/core";
import { score } from "@crosstrain/rewards";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { afterEach, expect, test, vi } from "vitest";
import { bundlePlugin, loadCatalog, packageNeeds, stagePlugins } from "./index.ts";
import { folderWith, load } from "./plugins.test-support.ts";

afterEach(() => vi.unstubAllEnvs());

const scorer = (id: string, reward = "1") =>
  `{ id: "${id}", score: () => ({ score: ${reward}, acc: 1, reason: "correct", at: 0 }) }`;
const PYTHON = "def generate(random): return {'question': str(random.random()), 'answer': 1}\n";

test("TypeScript loads with no crosstrain installed beside it, and its errors are of our classes", async () => {
  const from = tempFolder();
  cpSync(join(ROOT, "examples/typescript-task/digit-sum.ts"), join(from, "my task.ts"));
  const catalog = await loadCatalog({ plugins: ["my task.ts"], from });
  const [row] = sampleRows({ task: "mine/digit-sum", catalog });
  expect(score(row.data_source, row.reward_model.ground_truth, row.solution, { catalog }).acc).toBe(1);
  expect(() => catalog.task("mine/digit-sum").parse("?")).toThrow(InputError);
  expect(DEFAULT_CATALOG.has("mine/digit-sum")).toBe(false);
});

test("a package, a family and a class all serve, with their own imports and files", async () => {
  const catalog = await load(
    {
      "node_modules/tasks/package.json":
        '{"name":"tasks","type":"module","exports":{"import":"./lib/main.js"}}',
      "node_modules/tasks/lib/reward.txt": "2",
      "node_modules/tasks/lib/main.js": `
        import { readFileSync } from "node:fs";
        import three from "three";
        class Mine { id = "a/class"; #reward = readFileSync(new URL("reward.txt", import.meta.url), "utf8") * three;
          score() { return { score: this.#reward, acc: 1, reason: "correct", at: 0 }; } }
        export default [{ name: "a", revision: 4, tasks: [new Mine()], reasons: { odd: "Odd." } }];`,
      "node_modules/three/index.js": "module.exports = 3;",
    },
    "tasks",
  );
  expect(score("a/class", "", "", { catalog }).score).toBe(6);
  expect(catalog.pluginsFor(["a/class", "omega/gcd"])).toMatchObject([
    { name: "tasks", provides: ["a/class"] },
  ]);
  expect([catalog.reasons.odd, catalog.revisionOf("a/class")]).toEqual([
    "Odd.",
    expect.stringMatching(/^4\+/),
  ]);
  expect(() => [...sampleRows({ task: "a/class", catalog })]).toThrow(/can only score.*generate/);
});

test.each([
  ["a.mjs", "b.mjs", `export default [${scorer("a")}]; import "./b.mjs";`, "// one", "// two"],
  ["a.py", "b.py", `import b\n${PYTHON}score = max`, "# one", "# two"],
])(
  "%s has a revision that follows what it imports, and that a staged copy keeps",
  async (main, helper, source, one, two) => {
    const revisions: string[] = [];
    for (const text of [one, two]) {
      const catalog = await load({ [main]: source, [helper]: text });
      const copies = await stagePlugins(catalog, tempFolder());
      revisions.push(catalog.revisionOf("a"));
      expect((await loadCatalog({ plugins: copies })).revisionOf("a")).toBe(revisions.at(-1));
    }
    expect(revisions[0]).not.toBe(revisions[1]);
  },
);

test("CROSSTRAIN_PLUGINS adds to those named, and one named twice is no clash", async () => {
  const from = folderWith({
    "a.mjs": `export default [${scorer("a")}]`,
    "b.js": `export default ${scorer("b")}`,
  });
  vi.stubEnv("CROSSTRAIN_PLUGINS", `${from}/a.mjs:${from}/b.js`);
  const catalog = await loadCatalog({ plugins: ["a.mjs"], from });
  expect([catalog.has("a"), catalog.has("b"), catalog.description!.plugins.length]).toEqual([true, true, 2]);
});

test.each([
  ["a.mjs", 'throw new Error("no licence")', /"a.mjs" threw as it loaded: no licence/],
  ["a.ts", "\nconst = 1", /"a.ts" cannot be read. .*a.ts:2: /],
  ["a.mjs", 'import x from "absent"; export default x', /Could not resolve "absent"/],
  ["a.mjs", 'export { buildDataset as default } from "crosstrain"', /that plug-ins can use.*buildDataset/],
  ["a.mjs", "export const tasks = []", /gives no task/],
  ["a.mjs", "export default [7]", /neither a task nor a family/],
  [
    "a.mjs",
    `export default [${scorer("omega/gcd")}]`,
    /"a.mjs" gives the id "omega\/gcd", which crosstrain already/,
  ],
  ["a.mjs", `export default [${scorer("reasoning-gym/gcd")}]`, /"a.mjs" gives the id "reasoning-gym\/gcd"/],
  ["a.mjs", `export default [${scorer("a")}, ${scorer("a")}]`, /"a" twice/],
  ["a.yaml", "", /must end in/],
  ["a.py", "def generate(:", /"a.py" threw as it loaded: SyntaxError/],
  ["a.py", "import absent", /No module named 'absent'.*requirements/],
  ["a.py", "import os; os._exit(1)", /Python ended while it worked for .*a.py/],
])("a broken plug-in is named: %s, %s", (name, text, message) =>
  expect(load({ [name]: text })).rejects.toThrow(message),
);

test("a missing plug-in is named", () =>
  expect(load({}, "absent.ts")).rejects.toThrow(/"absent.ts" is neither a file/));

test.each([
  [
    "a.mjs",
    `export default [${scorer("a", "NaN")}]`,
    /"a" of the plug-in "a.mjs" must return a finite score/,
  ],
  ["a.mjs", `export default [${scorer("a", "null.x")}]`, /"a" of the plug-in "a.mjs" failed in score/],
  [
    "a.py",
    `${PYTHON}def score(answer, problem):\n  print("noise")\n  return problem["x"]`,
    /"a.py" failed in score: KeyError at line 4/,
  ],
  ["a.py", `${PYTHON}def score(answer, problem): pass`, /must score an answer with True, False or a number/],
])("a scorer's fault is never a reward: %s, %s", async (name, text, message) => {
  const catalog = await load({ [name]: text });
  expect(() => score("a", "1", "<answer>1</answer>", { catalog })).toThrow(message);
});

test("a Python task's key decides its split, and a small space is refused quickly", async () => {
  const source =
    "def generate(random):\n  key = random.randrange(40)\n  return {'question': str(random.random()), 'answer': 1, 'key': key}\nscore = max";
  const catalog = await load({ "few.py": source });
  expect(() => [...sampleRows({ task: "few", count: 41, catalog })]).toThrow(/ran out after 3\d/);
  expect(packageNeeds(catalog)).toEqual({ requirements: [], reasoningGym: false, mathVerify: false });
});

test("what needs Node cannot be bundled for Python", async () => {
  const folder = folderWith({
    "a.mjs": `import fs from "node:fs"; fs.statSync("."); export default [${scorer("a")}]`,
  });
  await expect(bundlePlugin(join(folder, "a.mjs"))).rejects.toThrow(/node:fs.*none of Node's modules/);
});
