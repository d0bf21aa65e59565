import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildDataset } from "@crosstrain/dataset";
import { pythonEnvironment } from "@crosstrain/environments";
import { readResults } from "@crosstrain/results";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { afterEach, beforeEach, expect, test } from "vitest";
import { snippets } from "./card.test-support.ts";
import { publishDataset, publishResults } from "./index.ts";
import { StandIn, TOKEN } from "./stand-in.test-support.ts";

const FILE = join(ROOT, "fixtures/v1/finished/results.json");
const repo = "me/study";

let hub;
beforeEach(async () => void (hub = await new StandIn().start()));
afterEach(() => hub.stop());

const access = () => ({ repo, token: TOKEN, endpoint: hub.url, backoffMs: 1 });
const publish = async (figures) =>
  publishResults({
    ...access(),
    results: await readResults(FILE),
    report: { html: "<p>Report</p>", figures },
  });

test("a study's folder gives its results whole, its report, and a card whose snippet loads the scores", async () => {
  const [study, cwd] = [tempFolder(), tempFolder()];
  cpSync(FILE, join(study, "results.json"));
  expect(runCli(["publish", study, repo, "--dry-run", "--out", repo], { cwd }).status).toBe(0);
  const read = (path) => readFileSync(join(cwd, repo, path), "utf8");
  const results = await readResults(FILE);
  expect(await readResults(join(cwd, repo, "results.json"))).toEqual(results);
  expect(read("report.html")).toMatch(/^<!doctype html>/i);
  const card = read("README.md");
  expect(card).toContain("# The study fixture");
  for (const [, path] of card.matchAll(/\]\(\.\/(.*?)\)/g)) expect(read(path)).not.toBe("");

  const { executable, env } = await pythonEnvironment("dev");
  const script = `${snippets(card, "python")[0]}import json\nprint(json.dumps(scores.to_list()))`;
  const offline = { ...env, HF_HOME: tempFolder(), HF_HUB_OFFLINE: "1" };
  const { stdout } = await promisify(execFile)(executable, ["-c", script], { cwd, env: offline });
  const { value } = results.conditions[0].scores[0].accuracy.bySeed[0];
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toEqual([
    {
      condition: "base",
      evaluation: "sat",
      seed: 0,
      score: value,
      accuracy: value,
    },
  ]);
});

test("publishing again sends only what changed, and deletes only our own stale figures", async () => {
  await publish({ "a.svg": "<svg/>", "b.svg": "<svg/>" });
  hub.put(repo, "figures/mine.svg", "mine");
  expect(await publish({ "a.svg": "<svg/>" })).toMatchObject({
    uploaded: ["README.md"],
    deleted: ["figures/b.svg"],
  });
  expect(await publish({ "a.svg": "<svg/>" })).toMatchObject({ uploaded: [], deleted: [] });
  await expect(publish({ "mine.svg": "<svg/>" })).rejects.toThrow(/has a figures\/mine.svg/);

  hub.put(repo, "README.md", "![Mine](./figures/mine.svg)");
  expect(await publish({})).toMatchObject({ uploaded: ["CARD.md"], deleted: [] });
  const another = {
    ...access(),
    results: { ...(await readResults(FILE)), name: "other" },
    report: { html: "", figures: {} },
  };
  await expect(publishResults(another)).rejects.toThrow(/holds the study "fixture"/);
});

test("a dataset and results never replace each other's card", async () => {
  const folder = tempFolder();
  await buildDataset({
    recipe: { configs: { gcd: { task: "omega/gcd", rows: { train: 2 } } } },
    out: folder,
  });
  await publish({});
  await expect(publishDataset({ ...access(), folder })).rejects.toThrow(/holds a study's results/);
  hub.repos.clear();
  await publishDataset({ ...access(), folder });
  await expect(publish({})).rejects.toThrow(/holds a dataset/);
});
