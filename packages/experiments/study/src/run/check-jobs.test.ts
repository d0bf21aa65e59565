import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { prepareStudy } from "../plan/prepare-study.ts";
import { checkStages } from "./check-jobs.ts";

const noPython = { device: "cpu", ranks: 1, python: () => Promise.reject(new Error("passed the rewards")) };

test("more ranks than cards are refused before a stage starts", async () => {
  await expect(checkStages([{ definition: {} }], { device: "cuda", ranks: 3, gpus: 2 }, {})).rejects.toThrow(
    "--ranks is 3, and this machine shows 2 GPU(s).",
  );
});

async function check(score, method) {
  const home = tempFolder();
  const plugin = `import { accept, reject } from "crosstrain";
export default [{ id: "mine/echo", problemKind: "echo", ability: "math", settings: {}, levels: { easy: {}, hard: {} },
  generate: (random) => random.int(1, 1e6), canonical: String, size: () => 1, groundTruth: String,
  prompt: (n) => "Say " + n, parse: (prompt) => Number(prompt.slice(4)), solve: (n) => ({ text: "<answer>" + n + "</answer>" }),
  score: (truth, reply) => (${score} ? accept(0) : reject("wrong_answer", 0)) }];`;
  writeFileSync(join(home, "echo.mjs"), plugin);
  const study = {
    plugins: ["echo.mjs"],
    tasks: { echo: { task: "mine/echo", level: "easy", rows: { train: 5, validation: 5 } } },
    bases: { base: { kind: "small-gpt", train: "echo" } },
    stages: { more: { kind: method, train: "echo" } },
    conditions: { more: ["base", "more"] },
    evaluations: { echo: { config: "echo" } },
  };
  writeFileSync(join(home, "study.yaml"), stringify(study));
  const { graph, data } = await prepareStudy({ study: join(home, "study.yaml"), out: join(home, "out") });
  return checkStages(graph.stages, noPython, data);
}

test("RL is refused on a reward that pays for no skill, and on no other", async () => {
  await expect(check('reply !== ""', "reinforce")).rejects.toThrow(
    /echo, whose reward RL cannot train on. It pays for no skill/,
  );
  await expect(check('reply !== ""', "sft")).rejects.toThrow("passed the rewards");
  await expect(check('reply === "<answer>" + truth + "</answer>"', "reinforce")).rejects.toThrow(
    "passed the rewards",
  );
});
