import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTask } from "@crosstrain/rewards";
import { toRow } from "@crosstrain/sources";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { built, fileWith, rowsOf } from "./datasets.test-support.ts";
import { buildDataset, fileRow, importWarnings, verifyDataset, writeRows } from "./index.ts";

const lines = (rows) => fileWith("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
const story = (n) => ({
  question: `Ann has ${n} pens and buys one more. How many has she now?`,
  answer: `${n} + 1\n#### ${n + 1}`,
});
const stories = (from, to) => Array.from({ length: to - from }, (_, at) => story(from + at));
const gcd = (rows) => ({ task: "omega/gcd", level: "easy", rows });
const idsIn = async (...place) => (await rowsOf(...place)).map(({ extra_info }) => extra_info.id);
const build = (configs, more, options) => built({ formats: ["jsonl"], configs, ...more }, options);

test("files are configs, mix with tasks, and lose the rows that match a held-out problem", async () => {
  const chats = [story(0), story(50)].map(({ question }) => ({
    messages: [
      { role: "user", content: `${question.toUpperCase()}\n` },
      { role: "assistant", content: "One more than before, I think." },
    ],
  }));
  const { out, manifest } = await build(
    {
      sums: { train: lines(stories(2, 6)), test: lines(stories(0, 3)) },
      chat: { train: lines(chats) },
      notes: lines(["=1+1", "a\r\nb\0", 'c,"d"', "😀", "e"].map((text) => ({ text }))),
      gcd: gcd({ train: 2 }),
      mixed: { mix: { sums: 6, chat: 2, gcd: 2 }, rows: { train: 10 }, repeat: true },
    },
    { formats: ["arrow", "jsonl", "csv"] },
  );
  const mixed = (await rowsOf(out, "mixed")).map(
    (row) => `${row.data_source} ${row.ability === "sums" ? row.reward_model.ground_truth : ""}`,
  );
  const twice = (names) => names.flatMap((name) => [name, name]);
  expect(mixed.sort()).toEqual(
    twice(["answer/number 4", "answer/number 5", "answer/number 6", "file:chat ", "omega/gcd "]),
  );
  expect(Object.values(manifest.configs.notes.splits).map(({ rows }) => rows)).toEqual([3, 1, 1]);
  expect(importWarnings(manifest)).toContain(
    "chat/train: 1 row(s) hold a held-out problem, and were left out. One matches row 0 of sums/test.",
  );
  expect(await verifyDataset(out)).toMatchObject({ ok: true });
});

test("generated train rows make way for imported test problems, and for those of a file", async () => {
  const plain = await build({ gcd: gcd({ train: 10 }) });
  const rows = await rowsOf(plain.out, "gcd");
  const { out } = await build({
    bench: { import: "omega/gcd", files: { test: lines(rows.slice(0, 2)) } },
    own: { test: lines([{ prompt: rows[2].prompt, answer: rows[2].reward_model.ground_truth }]) },
    gcd: gcd({ train: 7 }),
  });
  expect(await idsIn(out, "gcd")).toEqual((await idsIn(plain.out, "gcd")).slice(3));
});

test("`exclude` reaches the rows of a file", async () => {
  const rows = (await rowsOf((await build({ gcd: gcd({ train: 2 }) })).out, "gcd")).map(
    ({ prompt, solution }) => ({ prompt, solution }),
  );
  const { out } = await build(
    { own: { train: lines(rows) } },
    { exclude: [{ task: "omega/gcd", files: lines([rows[0]]) }] },
  );
  expect((await rowsOf(out, "own")).map(({ prompt }) => prompt)).toEqual([rows[1].prompt]);
});

test("given rows are written in order with their repeats, and their manifest copies them", async () => {
  const [generated] = await rowsOf((await build({ gcd: gcd({ train: 1 }) })).out, "gcd");
  const example = { source: "mine", prompt: [{ role: "user", content: "1 + 1" }], reply: "2", answer: "2" };
  const own = fileRow(toRow(example, { split: "train", index: 9 }), "answer/number");
  const [out, copy] = [tempFolder(), tempFolder()];
  await writeRows({
    out,
    formats: ["jsonl"],
    configs: { mix: { splits: { train: [own, generated, own] } } },
  });
  expect(await idsIn(out, "mix")).toEqual([own, generated, own].map(({ extra_info }) => extra_info.id));
  expect(own.extra_info.index).toBe(9);
  expect(await verifyDataset(out)).toMatchObject({ ok: true });
  await buildDataset({ recipe: join(out, "manifest.json"), out: copy });
  expect(await rowsOf(copy, "mix")).toEqual(await rowsOf(out, "mix"));
});

test("text that Arrow cannot store is refused", async () => {
  const task = findTask("omega/gcd");
  const tasks = [{ ...task, id: "mine/odd", prompt: (...given) => `${task.prompt(...given)} \ud800` }];
  await expect(build({ odd: { task: "mine/odd", rows: { train: 1 } } }, {}, { tasks })).rejects.toThrow(
    "Row 0 of odd/train holds half of a UTF-16 surrogate pair",
  );
});

test("a rebuild neither replaces nor deletes a file that was changed", async () => {
  const { out } = await build({ a: gcd({ train: 1, test: 1 }) });
  const [train, test] = ["train", "test"].map((split) => join(out, "a", `${split}-00000-of-00001.jsonl`));
  writeFileSync(train, "my edits");
  await expect(build({ a: gcd({ train: 2 }) }, {}, { out })).rejects.toThrow(
    "has been changed since it was built",
  );
  await build({ b: gcd({ train: 1 }) }, {}, { out });
  expect([readFileSync(train, "utf8"), existsSync(test)]).toEqual(["my edits", false]);
});
