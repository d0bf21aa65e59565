import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { hashHex, randomStream } from "@crosstrain/core";
import { fingerprint } from "@crosstrain/files";
import { describe, expect, test } from "vitest";
import { heldOutSize } from "./hold-out.ts";
import { fileSourceSchema, Mixture, namesFile, rowsOf, sourceOf } from "./index.ts";
import { all, assistant, fileOf, open, user } from "./sources.test-support.ts";

const sums = (count) =>
  Array.from({ length: count }, (_, n) => ({ prompt: `What is ${n} plus one?`, answer: n + 1 }));
const sizes = ({ splits }) =>
  Object.fromEntries(Object.entries(splits).map(([split, { rows }]) => [split, rows]));
const answersIn = async (source, split) => (await all(rowsOf(source, split))).map(({ solution }) => solution);

describe("holding out", () => {
  test("copies of a question stay in one split, whatever the order of the rows", async () => {
    const copies = sums(200).flatMap(({ prompt, answer }) => [
      { prompt, answer },
      { prompt: ` ${prompt.toUpperCase().replace(" ", "\n ").slice(0, -1)}`, answer, system: "Be brief." },
    ]);
    const [source, reversed] = await Promise.all(
      [copies, copies.toReversed()].map((rows) => open(fileOf(rows), { split: true })),
    );
    expect(sizes(source)).toEqual({ train: 240, validation: 80, test: 80 });
    const answers = await Promise.all(
      ["train", "validation", "test"].map((split) => answersIn(source, split)),
    );
    expect(answers.map((some) => new Set(some).size)).toEqual([120, 40, 40]);
    expect(new Set(answers.flat()).size).toBe(200);
    expect((await answersIn(reversed, "test")).sort()).toEqual(answers[2].sort());
  });

  test("takes only the missing splits that are needed", async () => {
    const [train, test] = [fileOf(sums(100)), fileOf(sums(3))];
    const whole = await open({ train, test }, { split: ["train", "test"] });
    const carved = await open({ train, test }, { split: true });
    expect([sizes(whole), sizes(carved), carved.carved]).toEqual([
      { train: 100, test: 3 },
      { train: 80, validation: 20, test: 3 },
      ["validation"],
    ]);
    expect(carved.splits.train.hash).not.toBe(whole.splits.train.hash);
    expect(await answersIn(carved, "validation")).toEqual(
      await answersIn(await open(train, { split: true }), "validation"),
    );
    expect(sizes(await open({ test }, { split: true }))).toEqual({ test: 3 });
  });

  test("suits the size of the file", async () => {
    expect([3, 100, 400, 5000, 1e6].map(heldOutSize)).toEqual([1, 20, 50, 500, 1000]);
    await expect(open(fileOf(sums(2)), { split: true })).rejects.toThrow("2 distinct prompt(s), too few");
  });
});

describe("a split's hash", () => {
  const hashOf = async (rows, keys, options) =>
    (await open({ file: fileOf(rows), ...keys }, options)).splits.train.hash;
  const stored = (file) =>
    fingerprint(["mine", "m:f", "code", createHash("sha256").update(readFileSync(file)).digest("hex")]);

  test("follows the examples, and not the format", async () => {
    const hash = await hashOf([{ prompt: "a", answer: 1 }]);
    expect((await open(fileOf("question;answer\r\na;1\r\n", "a.csv"))).splits.train.hash).toBe(hash);
    expect(await hashOf([{ prompt: "a", answer: 2 }])).not.toBe(hash);
    expect(await hashOf([{ prompt: "a", answer: 1 }], { scorer: "exact" })).not.toBe(hash);
  });

  test("is that of stored stages, with their rows, where a reward's file is read as written", async () => {
    const line =
      '{"prompt": "Use 1 2 3", "input": "1 2 3", "answer": 3.0, "solution": "1+2", "level": "Easy"}';
    const train = fileOf(`${line}\n`);
    const source = await open({ train, reward: "m:f" }, { rewardDigest: "code" });
    expect([source.scorer, source.splits.train.hash]).toEqual(["m:f", stored(train)]);
    const prompt = [user("Use 1 2 3")];
    expect(await all(rowsOf(source, "train"))).toEqual([
      {
        data_source: "mine",
        prompt,
        ability: "",
        reward_model: { style: "rule", ground_truth: line },
        extra_info: { id: hashHex(JSON.stringify(prompt)), split: "train", index: 0, level: "easy", size: 0 },
        solution: "1+2",
      },
    ]);
  });

  test.each([
    { prompt: [user("Shelf?"), assistant("7")], answer: "7", solution: "7" },
    { prompt: "Copy the digit.", input: "7", answer: "7" },
    { prompt: "Shelf?", system: "Guess.", answer: "7" },
  ])("is a new one where stored stages saw %j wrongly", async (row) => {
    const train = fileOf([row]);
    expect((await open({ train, reward: "m:f" }, { rewardDigest: "code" })).splits.train.hash).not.toBe(
      stored(train),
    );
  });
});

test("a reward is given the answer of a layout that has no such column", async () => {
  const source = await open({
    file: fileOf([{ messages: [user("3 + 4"), assistant("So\n#### 7")] }]),
    reward: "m:f",
  });
  expect(JSON.parse((await all(source.splits.train.examples()))[0].answer).answer).toBe("7");
});

test("a file that changes while it is in use is refused", async () => {
  const file = fileOf(sums(1));
  const source = await open(file);
  appendFileSync(file, JSON.stringify(sums(1)[0]));
  await expect(all(rowsOf(source, "train"))).rejects.toThrow("changed while it was in use");
});

test("a folder takes the place of an address", async () => {
  const folder = dirname(fileOf(sums(2), "mine-train"));
  expect(sizes(await open({ url: "http://127.0.0.1:1/data", train: "pair/{source}-train", folder }))).toEqual(
    { train: 2 },
  );
});

test("a source says where its rows are, in one way", () => {
  const faults = [{}, { file: "a", train: "b" }, { hub: "a/b", test: "b" }, { file: "a", revision: "main" }];
  expect(faults.map((spec) => fileSourceSchema.safeParse(spec).error.issues[0].path)).toEqual([
    [],
    ["train"],
    ["hub"],
    ["revision"],
  ]);
  const names = ["a.jsonl", "./rows", "rows/", "https://example.org/rows", "omega/gcd", "mine/v1.2"];
  expect(names.map((name) => namesFile(name))).toEqual([true, true, true, true, false, false]);
});

describe("a mixture", () => {
  const parts = [
    { source: sourceOf("long", ["aaa", "bbb", "ccc"]), weight: 1 },
    { source: sourceOf("short", [..."uvwxyz"]), weight: 1 },
  ];
  const drawn = (options) => all(new Mixture("mix", parts, options).splits.train.examples());

  test("spreads its parts evenly, by rows or by another unit", async () => {
    expect(await drawn({ rows: { train: 4 } })).toEqual(["aaa", "u", "bbb", "v"]);
    expect(await drawn({ rows: { train: 8 }, unit: (text) => text.length })).toEqual([
      "u",
      "aaa",
      "v",
      "w",
      "x",
      "bbb",
      "y",
      "z",
    ]);
    await expect(drawn({ rows: { train: 8 } })).rejects.toThrow(
      "asks for 4 train rows of long, but there are 3",
    );
  });

  test("reads a part in epochs, in the order that stored stages were trained in", async () => {
    const stream = randomStream(5, "grpo/long");
    const epochs = [0, 1].flatMap((epoch) => stream(epoch).shuffle(["aaa", "bbb", "ccc"]));
    expect(
      (await drawn({ rows: { train: 12 }, epochs: { seed: 5 } })).filter((text) => text.length === 3),
    ).toEqual(epochs);
  });
});
