import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { afterEach, expect, test, vi } from "vitest";
import { runStudy } from "./run-study.ts";

afterEach(() => vi.unstubAllEnvs());

async function finishedStudy(mode: string) {
  await pythonEnvironment("wandb");
  const home = tempFolder();
  cpSync(join(ROOT, "fixtures/v1"), home, { recursive: true });
  const variables = { MODE: mode, API_KEY: "", ERROR_REPORTING: "false", BASE_URL: "http://127.0.0.1:1" };
  const folders = { CONFIG_DIR: home, CACHE_DIR: home, DATA_DIR: home };
  for (const [name, value] of Object.entries({ ...variables, ...folders }))
    vi.stubEnv(`WANDB_${name}`, value);
  vi.stubEnv("NETRC", join(home, "no-netrc"));
  return { study: join(home, "study.yaml"), out: join(home, "finished"), wandb: "team/project" };
}

test("the real client stores each condition's curves and scores, once", async () => {
  const options = await finishedStudy("offline");
  const { results } = await runStudy(options);
  await runStudy(options);
  const runs = readdirSync(join(options.out, "wandb")).filter((name) => name.startsWith("offline-run-"));
  expect(runs).toHaveLength(1);
  expect(readdirSync(join(options.out, "wandb/sent"))).toEqual([expect.stringMatching(/\.offline$/)]);
  const folder = join(options.out, "wandb", runs[0]);
  const stored = readFileSync(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".wandb")),
    ),
    "utf8",
  );
  const { metric, values } = results.stages[0].runs[0].curves[0];
  for (const text of [
    "team",
    "project",
    "fixture",
    "base, seed 0",
    metric,
    String(values[0]),
    `${results.evaluations[0].name}/accuracy`,
  ])
    expect(stored).toContain(text);
});

test("with no key, it is refused before anything runs", async () => {
  await expect(runStudy(await finishedStudy("online"))).rejects.toThrow(
    /Set WANDB_API_KEY, or WANDB_MODE=offline/,
  );
});
