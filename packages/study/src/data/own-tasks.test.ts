import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeParquet } from "@crosstrain/dataset";
import { complainAt } from "@crosstrain/files";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { grpoSchema } from "../stages/grpo-settings.ts";
import { readOwnTask } from "./own-tasks.ts";
import { StudyData } from "./study-data.ts";
import { trainingRows } from "./training-rows.ts";

async function read(
  files: Record<string, string | Buffer>,
  splits = { train: "train.jsonl" },
  home = tempFolder(),
) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), content);
  const notices: string[] = [];
  const entry = { name: "mine", reward: "marks:score", complain: complainAt("study.yaml"), ...splits };
  return { ...(await readOwnTask(entry, home, (notice) => notices.push(notice))), notices };
}

const LINES = [
  '{"prompt": "One?", "answer": 12345678901234567890, "level": "hard"}',
  '{"prompt": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Two?"}]}',
];
const CLEAN = `${LINES.join("\n")}\n`;

test("a prompt is text or messages, and the reward gets the row as it was written", async () => {
  const { rows } = (await read({ "train.jsonl": CLEAN })).splits.train;
  expect(rows.map(({ prompt }) => prompt.map(({ role }) => role))).toEqual([["user"], ["system", "user"]]);
  expect(rows.map(({ reward_model }) => reward_model.ground_truth)).toEqual(LINES);
  expect(rows.map(({ extra_info }) => extra_info.level)).toEqual(["hard", ""]);
});

test.each([
  ["a byte-order mark, CRLF and empty lines", `\uFEFF\r\n${LINES.join("\r\n\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
])("a file with %s gives the same rows", async (_, content) => {
  const rowsOf = async (text) => (await read({ "train.jsonl": text })).splits.train.rows;
  expect(await rowsOf(content)).toEqual(await rowsOf(CLEAN));
});

test("Parquet in verl's layout keeps its nested columns", async () => {
  const home = tempFolder();
  const { rows } = (await read({ "train.jsonl": CLEAN })).splits.train;
  await writeParquet(join(home, "rows.parquet"), rows);
  const again = (await read({}, { train: "rows.parquet" }, home)).splits.train.rows;
  expect(again.map(({ reward_model }) => JSON.parse(reward_model.ground_truth))).toEqual(rows);
});

test.each([
  [`${LINES[0]}\n{"text": "?"}\n`, /train.jsonl:2: No prompt column \(or question, problem\)/],
  ["prompt,answer\n", /train.jsonl:1: Not JSON/],
  ["\n", /holds no rows/],
])("a bad file is named with its line: %j", async (content, message) => {
  await expect(read({ "train.jsonl": content })).rejects.toThrow(message);
});

test.each([
  ['{"question": "Café?", "answer": "2"}\n{"problem": "Two?", "answer": "3", "kl": NaN}'],
  ['[{"Question": "Café?", "answer": "2"}, {"prompt": null, "question": "Two?", "answer": "3"}]'],
  [`Problem;Answer\nCafé?;2\n"[{'role': 'user', 'content': 'Two?'}]";3\n`],
])("the prompt may be a question or a problem, in any format: %j", async (content) => {
  const { rows } = (await read({ "rows.gz": gzipSync(content) }, { train: "rows.gz" })).splits.train;
  expect(rows.map(({ prompt }) => prompt)).toEqual(
    ["Café?", "Two?"].map((text) => [{ role: "user", content: text }]),
  );
  expect(rows.map(({ reward_model }) => JSON.parse(reward_model.ground_truth).answer)).toEqual(["2", "3"]);
});

test("a file in Latin-1 is refused, unless its encoding is named", async () => {
  const files = { "train.jsonl": Buffer.from('{"prompt": "Café?"}', "latin1") };
  await expect(read(files)).rejects.toThrow("train.jsonl:1: these bytes are not UTF-8 text");
  const { splits } = await read(files, { train: "train.jsonl", encoding: "latin1" });
  expect(splits.train.rows[0].prompt[0].content).toBe("Café?");
});

test("held-out prompts that stand in the train file are counted", async () => {
  const files = { "train.jsonl": LINES[0], "test.jsonl": CLEAN };
  const { notices } = await read(files, { train: "train.jsonl", test: "test.jsonl" });
  expect(notices).toEqual(["Warning: 1 of the 2 test prompts of mine are also in its train file."]);
});

test("a changed reward makes earlier stages stale", async () => {
  const hashWith = async (code) => (await read({ "train.jsonl": CLEAN, "marks.py": code })).splits.train.hash;
  expect(await hashWith("a = 1")).toBe(await hashWith("a = 1"));
  expect(await hashWith("a = 1")).not.toBe(await hashWith("a = 2"));
});

test("a stage's rows keep to the weights, and meet a task's problems in one order in every mix", async () => {
  const taskOf = (name) =>
    read({ "train.jsonl": [...Array(9).keys()].map((n) => `{"prompt": "${name}${n}"}\n`).join("") });
  const data = new StudyData(
    ".",
    new Map([
      ["a", await taskOf("a")],
      ["b", await taskOf("b")],
    ]),
  );
  const promptsOf = async (train, seed = 0) =>
    (await trainingRows(grpoSchema.parse({ train, steps: 3, prompts: 4 }), data, seed)).map(
      ({ prompt }) => prompt[0].content,
    );
  const [alone, mixed] = [await promptsOf("b"), await promptsOf({ a: 1, b: 3 })];
  expect(new Set(alone.slice(0, 9)).size).toBe(9);
  expect(mixed.filter((prompt) => prompt.startsWith("b"))).toEqual(alone.slice(0, 9));
  expect(
    [0, 4, 8].map(
      (first) =>
        mixed
          .slice(first, first + 4)
          .join("")
          .match(/a/g).length,
    ),
  ).toEqual([1, 1, 1]);
  expect(await promptsOf("b", 1)).not.toEqual(alone);
});

test("a typed table loses its padding and its levels' capitals, and its total is no prompt", async () => {
  const table = "prompt, answer, level\nOne?, 1, Easy\n";
  const [row] = (await read({ "a.csv": table }, { train: "a.csv" })).splits.train.rows;
  expect([JSON.parse(row.reward_model.ground_truth).answer, row.extra_info.level]).toEqual(["1", "easy"]);
  await expect(read({ "a.csv": `${table}Total, 1,\n` }, { train: "a.csv" })).rejects.toThrow(
    /a.csv:3: .*total/,
  );
});
