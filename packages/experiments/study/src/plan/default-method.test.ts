import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { readStudy } from "./study-file.ts";

test.each([
  [{ target: "a.jsonl" }, "sft"],
  [{ target: "a.jsonl", defaults: { grpo: { steps: 2 } } }, "grpo"],
  [{ target: { file: "a.jsonl", reward: "mine:score" } }, "grpo"],
  [{ target: "omega/comp" }, "grpo"],
])("a language model with %j is trained by %s", async (keys, method) => {
  const file = join(tempFolder(), "study.yaml");
  writeFileSync(file, JSON.stringify({ model: "owner/model", auxiliaries: ["omega/gcd"], ...keys }));
  expect((await readStudy(file)).conditions[1].stages[1].kindName).toBe(method);
});
