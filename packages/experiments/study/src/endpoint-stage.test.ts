/** Faults that a real server does not make on demand. `open-models.slow.test.ts` uses a real one. */
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { EndpointClient, endpointSchema } from "@crosstrain/backends";
import { tempFolder } from "@crosstrain/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { runStudy } from "./run/run-study.ts";
import { buildSmokeData, validationRows, writeStudy } from "./studies.test-support.ts";

const data = await buildSmokeData();
const rows = (await validationRows(data, "sat-trace-easy")).slice(0, 4);
const KEY = "sk-not-for-output";

const partsOf = (text) => [
  { type: "thinking", thinking: [{ type: "text", text: "<answer>1</answer>" }] },
  ...[text.slice(0, 9), text.slice(9)].map((part) => ({ type: "text", text: part })),
];

/** It solves the first three problems. `fault` may give a status for the n-th request. */
async function serve(fault = (_count: number, _body): number | undefined => undefined, refusal = "Refused") {
  const seen = { requests: [], open: 0, mostOpen: 0 };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const status = fault(seen.requests.push({ ...body, path: request.url, ...request.headers }), body) ?? 200;
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await setTimeout(body.pause ?? 5);
    seen.open--;
    const row = rows.slice(0, 3).find(({ prompt }) => prompt[0].content === body.messages[0].content);
    response.writeHead(status, { "retry-after": "0", location: "/elsewhere" });
    const reply = {
      choices: [
        {
          message: { content: (row && (body.parts ? partsOf(row.solution) : row.solution)) ?? null },
          finish_reason: row ? "stop" : "length",
        },
      ],
    };
    response.end(status === 200 ? JSON.stringify(reply) : `${refusal} ${request.headers.authorization}`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { seen, url: `http://127.0.0.1:${server.address().port}/v1` };
}

function evaluate(base: object, out = tempFolder()) {
  const study = writeStudy(data, {
    bases: { base: { kind: "endpoint", model: "served", concurrency: 3, ...base } },
    stages: {},
    conditions: { served: ["base"] },
    evaluations: { sat: { config: "sat-trace-easy", problems: 4, temperature: 1, samples: 4 } },
  });
  return runStudy({ study, out, python: "/no/python/is/needed" });
}

test("it keeps to its concurrency, retries what may pass, and gives each sample a seed", async () => {
  const { seen, url } = await serve((count) => ({ 3: 429, 6: 529 })[count]);
  const { results } = await evaluate({ url, request: { top_k: -1 } });
  expect(results.conditions[0].scores[0].accuracy.mean).toBe(0.75);
  expect(seen.requests).toHaveLength(1 + 16 + 2);
  expect(seen.mostOpen).toBeLessThanOrEqual(3);
  expect(new Set(seen.requests.slice(1).map(({ seed }) => seed)).size).toBe(16);
  expect(seen.requests[1]).toMatchObject({ path: "/v1/chat/completions", model: "served", top_k: -1 });
  expect(results.stages[1].runs[0].warnings).toEqual([expect.stringContaining("samples are all alike")]);
  expect(seen.requests[1]).not.toHaveProperty("authorization");
});

test("a rollout keeps the server's finish_reason", async () => {
  const out = tempFolder();
  await evaluate({ url: (await serve()).url }, out);
  const file = readdirSync(out, { recursive: true }).find((path) => path.endsWith("rollouts.jsonl"));
  const rollouts = readFileSync(join(out, file), "utf8").trim().split("\n").map(JSON.parse);
  expect(rollouts.map(({ finish_reason }) => finish_reason)).toEqual([
    ...Array(12).fill("stop"),
    ...Array(4).fill("length"),
  ]);
});

test("a reply in parts is their text", async () => {
  const { results } = await evaluate({ url: (await serve()).url, request: { parts: true } });
  expect(results.conditions[0].scores[0].accuracy.mean).toBe(0.75);
});

test("a reply may take longer than Node's own limit, which here is shortened", async () => {
  const { url } = await serve();
  const ask = { method: "POST", body: JSON.stringify({ messages: [{}], pause: 1500 }) };
  const usual = Symbol.for("undici.globalDispatcher.1");
  await fetch("data:,");
  const agent = globalThis[usual];
  globalThis[usual] = new agent.constructor({ headersTimeout: 1 });
  onTestFinished(() => void (globalThis[usual] = agent));
  const client = new EndpointClient(
    endpointSchema.parse({ url, model: "m", retries: 0, request: { pause: 1500 } }),
  );
  const outcomes = await Promise.allSettled([
    fetch(url, ask),
    client.chat({ messages: [{}] }, new AbortController().signal),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
});

test("being told to slow down uses up no retries", async () => {
  const { url } = await serve((count) => (count <= 8 ? 429 : undefined));
  const { results } = await evaluate({ url, retries: 0 });
  expect(results.conditions[0].scores[0].accuracy.mean).toBe(0.75);
});

test.each([
  [{ rateLimitSeconds: 0.05 }, "Slow down"],
  [{}, '{"error": {"code": "insufficient_quota"}}'],
])("with %j, a 429 that says %s ends the run", async (keys, refusal) => {
  const { url } = await serve(() => 429, refusal);
  await expect(evaluate({ url, ...keys })).rejects.toThrow(/answered 429.*quota, lower concurrency/);
});

test.each([
  [
    "max_tokens",
    400,
    "Unsupported parameter: 'max_tokens' is not supported with this model.",
    "max_completion_tokens",
  ],
  ["seed", 400, 'Invalid JSON payload received. Unknown name "seed": Cannot find field.', "max_tokens"],
  ["seed", 422, '{"detail": [{"type": "extra_forbidden", "loc": ["body", "seed"]}]}', "max_tokens"],
  ["top_p", 400, "`temperature` and `top_p` cannot both be specified for this model.", "max_tokens"],
])("a server that refuses %s with %i is asked without it", async (field, status, refusal, limit) => {
  const { seen, url } = await serve((_, body) => (field in body ? status : undefined), refusal);
  const { results } = await evaluate({ url, concurrency: 1 });
  expect(results.conditions[0].scores[0].accuracy.mean).toBe(0.75);
  expect(seen.requests.filter((request) => field in request)).toHaveLength(2);
  expect(seen.requests.at(-1)[limit]).toBe(1024);
  expect(results.stages[1].runs[0].warnings.join().includes("takes no seed")).toBe(field === "seed");
});

test("a limit that is too large is reported, and a null in `request` leaves a field out", async () => {
  const { seen, url } = await serve(() => 400, "max_tokens is too large");
  await expect(evaluate({ url, request: { seed: null } })).rejects.toThrow(/answered 400.*too large/);
  expect(seen.requests).toHaveLength(1);
  expect(seen.requests[0]).not.toHaveProperty("seed");
});

test("after an outage it asks only for what it lacks", async () => {
  let isDown = (count) => count > 7;
  const { seen, url } = await serve((count) => (isDown(count) ? 503 : undefined));
  const [base, out] = [{ url, retries: 1, concurrency: 1 }, tempFolder()];
  await expect(evaluate(base, out)).rejects.toThrow(/answered 503.*Finished rollouts are kept/);
  isDown = () => false;
  seen.requests.length = 0;
  const { results } = await evaluate(base, out);
  expect(seen.requests).toHaveLength(16 - 6);
  expect(results.conditions[0].scores[0].accuracy.mean).toBe(0.75);
});

test("the key is sent, and stays out of messages and files", async () => {
  vi.stubEnv("TEST_KEY", KEY);
  onTestFinished(() => void vi.unstubAllEnvs());
  const refusing = await serve(() => 401);
  const error = await evaluate({ url: refusing.url, apiKeyVariable: "TEST_KEY" }).catch((thrown) => thrown);
  expect(refusing.seen.requests).toMatchObject([{ authorization: `Bearer ${KEY}` }]);
  expect(error.message).toMatch(/answered 401: .*Bearer …/);

  const out = tempFolder();
  await evaluate({ url: (await serve()).url, apiKeyVariable: "TEST_KEY" }, out);
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toContain("rollouts.jsonl");
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual(
    [],
  );
});

test("a redirect is not followed", async () => {
  const { seen, url } = await serve(() => 307);
  await expect(evaluate({ url })).rejects.toThrow(/answered 307/);
  expect(seen.requests).toHaveLength(1);
});

test.each([
  [{ url: "localhost:8000" }, /bases.base.url must be an address such as/],
  [{ url: "http://me:secret@127.0.0.1/v1" }, /url holds a password/],
  [{ url: "http://127.0.0.1/v1", apiKeyVariable: "UNSET_KEY" }, /names a variable that is not set/],
  [{ url: "http://127.0.0.1:1", request: { max_tokens: 9 } }, /request sets max_tokens.* maxNewTokens/],
  [{ url: "http://127.0.0.1:1", request: { temperature: 0 } }, /request sets temperature/],
])("%j is refused before any request", async (base, message) => {
  await expect(evaluate(base)).rejects.toThrow(message);
});
