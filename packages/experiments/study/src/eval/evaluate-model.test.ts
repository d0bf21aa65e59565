/** Local models need PyTorch, and are in `open-models.slow.test.ts`. */
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { sampleRows } from "@crosstrain/catalog";
import { productPath } from "@crosstrain/files";
import { loadCatalog } from "@crosstrain/plugins";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test } from "vitest";
import { evaluateModel } from "./evaluate-model.ts";
import { findModel } from "./find-model.ts";

const plugin = productPath("examples/typescript-task/digit-sum.ts");
const catalog = await loadCatalog({ plugins: [plugin] });
const asked = { task: "mine/digit-sum", catalog, model: "served", problems: 3, samples: 4 };
const easy = [...sampleRows({ ...asked, split: "validation", count: 3 })];

/** Asked in turn, it solves an easy problem every other time, and runs out of tokens on a hard one. */
async function serve(isDown = (_count: number) => false) {
  const seen = { requests: 0 };
  const server = createServer(async (request, response) => {
    const { messages } = await json(request);
    if (isDown(++seen.requests)) return response.writeHead(503).end();
    const row = easy.find(({ prompt }) => prompt[0].content === messages[0].content);
    const content = row && seen.requests % 2 ? row.solution : `Let me think ${seen.requests}`;
    response.end(
      JSON.stringify({ choices: [{ message: { content }, finish_reason: row ? "stop" : "length" }] }),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return {
    seen,
    endpoint: { url: `http://127.0.0.1:${server.address().port}/v1`, concurrency: 1, retries: 0 },
  };
}

test("it sums up each level, and `score` finds the same in its rollouts", async () => {
  const folder = tempFolder();
  const { endpoint } = await serve();
  const { summaries, rolloutsFile } = await evaluateModel({
    ...asked,
    endpoint,
    out: join(folder, "a.jsonl"),
  });
  expect(summaries).toMatchObject([
    {
      level: "easy",
      rollouts: 12,
      passAt1: { value: 0.5 },
      passAtK: [{ k: 4, value: 1 }],
      signalShare: 1,
      cutOff: 0,
    },
    { level: "hard", rollouts: 12, passAt1: { value: 0 }, signalShare: 0, cutOff: 12 },
  ]);
  expect(readdirSync(folder)).toEqual(["a.jsonl"]);
  const scored = runCli(["score", rolloutsFile, "--plugin", plugin, "--json", "--summary"]);
  expect(scored.stdout.trim().split("\n").map(JSON.parse)).toEqual(summaries);
});

test("rungs of a ladder can stand in place of the levels", async () => {
  const { endpoint } = await serve();
  const options = { ...asked, task: "omega/gcd", endpoint, out: join(tempFolder(), "a.jsonl") };
  expect((await evaluateModel({ ...options, difficulty: [2, 5, 2] })).summaries).toMatchObject([
    { level: "difficulty-2", rollouts: 12 },
    { level: "difficulty-5", rollouts: 12 },
  ]);
  await expect(evaluateModel({ ...options, difficulty: [99] })).rejects.toThrow("runs from 0 to");
});

test("it resumes after an outage, but not with other settings", async () => {
  const { seen, endpoint } = await serve((count) => count === 11 || count === 12);
  const options = { ...asked, endpoint, out: join(tempFolder(), "a.jsonl") };
  await expect(evaluateModel(options)).rejects.toThrow("answered 503");
  await expect(evaluateModel({ ...options, maxNewTokens: 5 })).rejects.toThrow("answered 503");
  await evaluateModel(options);
  expect(seen.requests).toBe(24 + 2);
  await evaluateModel({ ...options, maxNewTokens: 5 });
  expect(seen.requests).toBe(48 + 2);
});

test.each([
  [{ model: "./absent" }, /no Hugging Face id, and .*absent does not exist/],
  [{ model: productPath("README.md") }, /README.md holds no model/],
  [{ model: productPath("docs") }, /docs holds no model/],
  [{ task: "mine/other" }, /Unknown task/],
  [{ temperature: 0 }, /at temperature 0 all would be alike/],
  [{ k: [5] }, /k is at most the samples, 4/],
  [{ problems: 1e9 }, /over 1000000 rollouts/],
  [{ out: productPath("docs") }, /is the folder/],
  [{ endpoint: { url: "localhost:8000" } }, /url must be an address/],
])("%j is refused", async (changes, message) => {
  await expect(evaluateModel({ ...asked, ...changes })).rejects.toThrow(message);
});

test("a stage's adapter finds its pinned base after the run's folder has moved", async () => {
  const seed = tempFolder();
  const adapter = join(seed, "tuned-2/adapter");
  mkdirSync(adapter, { recursive: true });
  writeFileSync(join(adapter, "adapter_config.json"), '{"base_model_name_or_path": "some/model"}');
  expect(await findModel(adapter)).toMatchObject({ base: { model: "some/model" }, adapter });
  mkdirSync(join(seed, "base-1"));
  writeFileSync(join(seed, "base-1/model.json"), "{}");
  writeFileSync(join(seed, "tuned-2/spec.json"), '{"base": "/elsewhere/seed-0/base-1/model.json"}');
  expect(await findModel(join(seed, "tuned-2"))).toMatchObject({
    base: { file: join(seed, "base-1/model.json") },
    adapter,
  });
});
