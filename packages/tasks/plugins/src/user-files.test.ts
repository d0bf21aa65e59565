import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { sampleRows } from "@crosstrain/catalog";
import type { ProblemRow } from "@crosstrain/core";
import { pythonEnvironment } from "@crosstrain/environments";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { loadCatalog, rewardFault, rewardFiles, stagePlugins } from "./index.ts";
import { folderWith, load } from "./plugins.test-support.ts";

test("a copy works without the original, has its digest, and refuses a file that the digest lacks", async () => {
  const from = folderWith({
    "tasks/a.py": `from pathlib import Path
HERE = Path(__file__).parent
def generate(random):
    import wording
    words = [wording.WORD, (HERE.parent / "up.txt").read_text(), open("bare.txt").read()]
    return {"question": f"{' '.join(words)} {random.random()}", "answer": 1}
def score(answer, problem): return open(HERE / answer[::-1]).read() == ""`,
    "tasks/wording.py": "WORD = 'lazy'",
    "tasks/bare.txt": "bare",
    "tasks/other": "",
    "up.txt": "up",
  });
  const catalog = await loadCatalog({ plugins: ["tasks/a.py"], from });
  expect(() => catalog.task("a").score("1", "<answer>rehto</answer>", {})).toThrow(/read .*other.*FILES/);
  const plugins = await stagePlugins(catalog, tempFolder());
  rmSync(from, { recursive: true });
  const copy = await loadCatalog({ plugins });
  expect(copy.revisionOf("a")).toBe(catalog.revisionOf("a"));
  expect([...sampleRows({ task: "a", catalog: copy })][0].prompt[0].content).toMatch(/^lazy up bare/);
});

test("a file that JavaScript reads is part of its digest", async () => {
  const code = `import fs from "node:fs"; export default { id: "a", score: () => fs.readFileSync(new URL("w.txt", import.meta.url)) };`;
  const catalogs = await Promise.all(["1", "2"].map((text) => load({ "a.mjs": code, "w.txt": text })));
  expect(catalogs[0].revisionOf("a")).not.toBe(catalogs[1].revisionOf("a"));
});

const rows = Array.from({ length: 30 }, (_, answer) => ({
  data_source: "mine",
  prompt: [{ role: "user", content: `Say ${answer}` }],
  reward_model: { ground_truth: JSON.stringify({ answer }) },
  solution: String(answer),
})) as ProblemRow[];

test("a reward's files are listed", () => {
  const folder = folderWith({ "r.py": "import absent\ndef f():\n  import helper", "helper.py": "" });
  expect(rewardFiles("r:f", folder).map((file) => relative(folder, file))).toEqual(["r.py", "helper.py"]);
  expect(rewardFiles("json:loads", join(folder, "none"))).toEqual([]);
});

test.each([
  ["solution_str == str(ground_truth)", undefined],
  ["1", "no-skill"],
  ["0", "own-solutions"],
  ["random.random()", "unrepeatable"],
  ["100", /must score from 0 to 1/],
])("a reward that gives %s", async (mark, expected) => {
  const folder = folderWith({ "r.py": `import random\nf = lambda solution_str, ground_truth, **_: ${mark}` });
  const fault = rewardFault("r:f", rows, { folder, python: await pythonEnvironment("rewards") });
  if (expected instanceof RegExp) await expect(fault).rejects.toThrow(expected);
  else expect((await fault)?.kind).toBe(expected);
});
