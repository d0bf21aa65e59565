import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";
import { buildSmokeData, runPython, writeOwnTask } from "@crosstrain/study/test-support";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";

const data = await buildSmokeData();
const OUR_FORMAT = "packages/trainer/src/crosstrain_trainer/open_models/chat_format.py";

test("verl composes every stage of a moved export, loads its data and rewards, and writes what the report reads", async () => {
  const home = tempFolder();
  const model = join(home, "it's $not a variable");
  mkdirSync(model);
  writeFileSync(join(model, "config.json"), '{"model_type": "llama", "architectures": ["LlamaForCausalLM"]}');
  const study = join(home, "mixed.yaml");
  const design = { model, data, seeds: 1, target: "mine", auxiliaries: ["sat-trace-easy"] };
  const defaults = {
    grpo: { steps: 2, prompts: 2 },
    evaluate: { problems: 4, samples: 2, split: "validation" },
  };
  writeFileSync(study, stringify({ ...design, defaults, tasks: { mine: writeOwnTask(home) } }));
  const exported = runCli(["export", "verl", study, "--out", join(home, "export")]);
  expect(exported.stdout, exported.stderr).toMatch(/sat-trace-easy → mine +2 +64 +conditions\//);

  const out = join(tempFolder(), "on the cluster");
  renameSync(join(home, "export"), out);
  await runPython("verl", productPath("packages/experiments/cluster/tests/play_verl.py"), out, model);
  const played = JSON.parse(readFileSync(join(out, "played.json"), "utf8"));
  const training = played.filter(({ trains }) => trains);
  expect([training.length, played.length]).toEqual([6, 11]);
  expect(new Set(played.map((stage) => stage.model))).toEqual(new Set([model]));
  expect(new Set(training.map(({ settings }) => String(settings)))).toEqual(new Set(["32,16,0.001"]));
  expect(training.filter(({ adapter }) => adapter?.startsWith(out))).toHaveLength(2);
  const mix = training.find(({ tasks }) => new Set(tasks).size === 2);
  expect(mix.scores.filter((_, place) => mix.tasks[place] === "sat/trace")).toEqual([1.1, 1.1]);
  expect(training.map(({ steps }) => steps[0])).toEqual(training.map(({ steps }) => steps[1]));
  const ourRuns = readFileSync(productPath(OUR_FORMAT), "utf8");
  const plain = JSON.parse(/^PLAIN_TEMPLATE = (.*)/m.exec(ourRuns)[1]);
  expect(new Set(played.map(({ template }) => template))).toEqual(new Set([`{{ bos_token }}${plain}`]));

  const reported = runCli(["report", out]);
  expect(reported.stdout, reported.stderr).toContain("report.html");
  const { conditions } = JSON.parse(readFileSync(join(out, "results.json"), "utf8"));
  expect(conditions.map(({ scores }) => scores.map(({ accuracy }) => accuracy.mean))).toEqual(
    Array.from({ length: 5 }, () => [0.75, 1]),
  );
});
