import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { fileProblems } from "./file-problems.ts";

function read(name, asked = {}, answer = (at) => `#### ${at}`) {
  const file = join(tempFolder(), name);
  const line = (at) => `${JSON.stringify({ question: `Box ${at}?`, answer: answer(at) })}\n`;
  writeFileSync(file, Array.from({ length: 100 }, (_, at) => line(at)).join(""));
  return fileProblems(file, { problems: 1000, ...asked }, () => {});
}

test.each([
  ["mine.jsonl", undefined, 20],
  ["mine.jsonl", "train", 60],
  ["mine.jsonl", "all", 100],
  ["gsm-test.jsonl", undefined, 100],
])("of %s, the split %s has %d rows", async (name, split, count) => {
  const { rows } = await read(name, { split });
  expect(rows).toHaveLength(count);
  expect(rows[0].data_source).toBe("answer/number");
});

test("free-form replies are measured by loss alone", async () => {
  const reply = (at) => `Box ${at} stands on the second shelf from the top, behind the tins of paint.`;
  expect((await read("mine.jsonl", {}, reply)).metric).toBe("loss");
  await expect(read("mine.jsonl", { metric: "accuracy" }, reply)).rejects.toThrow("has no answers to check");
});
