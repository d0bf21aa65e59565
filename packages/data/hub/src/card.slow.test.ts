import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pythonEnvironment } from "@crosstrain/environments";
import { CLI, ROOT } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { PLUGIN, previewOf, snippets } from "./card.test-support.ts";

/** Runs each snippet as it is written. A tiny model lies where its model's name leads, and a run is cut to one step. */
const RUNNER = `
import json, re, sys
import trl
from support import chat_tokenizer, tiny_model

config = trl.GRPOConfig
short = dict(use_cpu=True, bf16=False, max_steps=1, max_completion_length=2, logging_steps=1, save_strategy="no", report_to="none")
trl.GRPOConfig = lambda **given: config(**{**given, **short})
seen = []
for snippet in json.load(sys.stdin):
    for name in re.findall('GRPOTrainer."(.*?)"', snippet):
        tokenizer = chat_tokenizer()
        tiny_model(tokenizer).save_pretrained(name)
        tokenizer.save_pretrained(name)
    names = {}
    exec(snippet, names)
    log = names["trainer"].state.log_history[0] if "trainer" in names else {}
    tasks = sorted(set(names["dataset"]["data_source"]))
    seen.append([tasks, type(names["dataset"][0]["prompt"]).__name__, log.get("rewards/trl_reward/mean")])
print(json.dumps(seen))`;

test("the card's Python runs with datasets and TRL: questions as chat, traces as plain text, a plug-in's task too", async () => {
  const { home, card } = await previewOf(
    {
      sat: { task: "sat/trace", rows: { train: 2 } },
      sums: { task: "mine/digit-sum", rows: { train: 2 } },
    },
    { plugins: [PLUGIN] },
  );
  cpSync(PLUGIN, join(home, "digit-sum.ts"));
  const bundling = /^npx crosstrain (bundle .*)/m.exec(card)[1];
  execFileSync("sh", ["-c", `"$0" "$1" ${bundling}`, process.execPath, CLI], { cwd: home });
  const { executable, env } = await pythonEnvironment("trl");
  const printed = execFileSync(executable, ["-c", RUNNER], {
    cwd: home,
    input: JSON.stringify(snippets(card, "python")),
    encoding: "utf8",
    stdio: "pipe",
    env: {
      ...env,
      PYTHONPATH: [env.PYTHONPATH, join(ROOT, "packages/rewards-python/tests")].join(":"),
      HF_HOME: join(home, "cache"),
      HF_HUB_OFFLINE: "1",
      HF_HUB_DISABLE_TELEMETRY: "1",
    },
  });
  expect(JSON.parse(printed.trim().split("\n").at(-1))).toEqual([
    [["mine/digit-sum"], "list", null],
    [["mine/digit-sum"], "list", 0],
    [["sat/trace"], "str", 0],
  ]);
});
