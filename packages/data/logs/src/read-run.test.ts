import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { tempFolder } from "@crosstrain/testing";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { loggedRollouts, readRunFolder } from "./index.ts";
import { copyOf, fileIn, FIXTURES, valuesOf } from "./logs.test-support.ts";

/** Every fixture's model answers 6, and the second problem's answer is 7. */
const RIGHT = [1, 0, 1, 1];
const fixture = (name) => join(FIXTURES, name);
const inspectLog = () => JSON.parse(gunzipSync(readFileSync(fileIn(fixture("inspect/json"), /gz$/))));

function folderWith(files) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

describe("lm-eval", () => {
  test("each filter and metric is an evaluation, a group pools its tasks, and a figure that is no mean stands", async () => {
    const run = await readRunFolder(fixture("lm-eval"));
    const { results } = JSON.parse(readFileSync(fileIn(fixture("lm-eval"), /results_/)));
    expect(valuesOf(run)).toMatchObject({
      gcd: RIGHT,
      "gcd:exact_match,whole": [0, 0, 0, 0],
      gcd_both: [...RIGHT, 0, 0, 0, 0],
      "gcd_choice:f1": results.gcd_choice["f1,none"],
      "gcd_text:bits_per_byte": results.gcd_text["bits_per_byte,none"],
    });
    const main = run.evaluations.filter(({ isSecondary }) => !isSecondary);
    expect(main.map(({ name, metric, minimize }) => [name, metric, minimize])).toEqual([
      ["gcd", "exact_match,number", false],
      ["gcd_choice", "acc", false],
      ["gcd_text", "word_perplexity", true],
      ["gcd_both", "exact_match,number", false],
    ]);
    expect(run.notes).toEqual([]);
  });

  test("results alone give figures, and samples alone say what they lack", async () => {
    const folder = copyOf("lm-eval");
    const results = fileIn(folder, /results_/);
    expect(valuesOf(await readRunFolder(results)).gcd).toBe(0.75);
    expect(Object.keys(valuesOf(await readRunFolder(fileIn(folder, /samples_gcd_2/))))).toHaveLength(2);
    rmSync(results);
    const run = await readRunFolder(folder);
    expect(valuesOf(run).gcd).toEqual(RIGHT);
    expect(run.notes.join()).toMatch(/lacks the results_.*no number for f1 on gcd_choice/);
  });

  test("the newer of two calls counts, two models are refused, and so is a cut file", async () => {
    const folder = copyOf("lm-eval");
    const newer = JSON.stringify({ results: { gcd: { "exact_match,number": 0.5 } } });
    writeFileSync(join(folder, "dummy/results_2999-01-01T00-00-00.1.json"), newer);
    const run = await readRunFolder(folder);
    expect(valuesOf(run)).toMatchObject({ gcd: 0.5, gcd_right: RIGHT });
    expect(run.notes).toEqual([expect.stringMatching(/is passed over where .*2999/)]);
    cpSync(fixture("lm-eval/dummy"), join(folder, "other"), { recursive: true });
    await expect(readRunFolder(folder)).rejects.toThrow(/both measure gcd in one run/);
    truncateSync(fileIn(folder, /samples_gcd_2/), 900);
    await expect(readRunFolder(folder)).rejects.toThrow(/samples_gcd_2.*:2: Not JSON/);
  });
});

describe("Inspect", () => {
  test.each(["eval", "json"])("a log in its %s format gives each scorer and epoch", async (format) => {
    const values = valuesOf(await readRunFolder(fixture(`inspect/${format}`)));
    expect(values).toEqual({ gcd: [...RIGHT, ...RIGHT], "gcd:exact": Array(8).fill(0) });
  });

  test("an archive of an older release, which deflates, reads alike", async () => {
    const { samples, ...header } = inspectLog();
    const [summaries, head] = [samples, header].map((value) => Buffer.from(JSON.stringify(value)));
    const folder = folderWith({ "a.eval": zipSync({ "summaries.json": summaries, "header.json": head }) });
    expect(valuesOf(await readRunFolder(folder)).gcd).toEqual([...RIGHT, ...RIGHT]);
  });

  test("a failed evaluation, an unscored sample and a cut archive are named", async () => {
    const log = inspectLog();
    const failed = folderWith({ "a.json": JSON.stringify({ ...log, status: "error" }) });
    await expect(readRunFolder(failed)).rejects.toThrow(/a.json is left out.*did not finish \(error\)/);
    log.samples[1].scores = null;
    const { notes } = await readRunFolder(folderWith({ "a.json": JSON.stringify(log) }));
    expect(notes).toEqual([expect.stringContaining("no score for these samples: 2.")]);
    const cut = copyOf("inspect/eval");
    truncateSync(fileIn(cut, /eval$/), 5000);
    await expect(readRunFolder(cut)).rejects.toThrow("cut short or damaged");
  });
});

test("lighteval's details give each problem, and find their results", async () => {
  for (const path of ["lighteval", "lighteval/details"]) {
    const { evaluations, scores, notes } = await readRunFolder(fixture(path));
    expect(scores.toSorted((a, b) => a.problem - b.problem).map(({ value }) => value)).toEqual(RIGHT);
    expect([evaluations, notes]).toMatchObject([[{ name: "tiny_gcd", metric: "em", minimize: false }], []]);
  }
});

test("verl's last dump counts, by acc, and its problems pair with those of another dump", async () => {
  const [last, first] = [await readRunFolder(fixture("verl")), await readRunFolder(fixture("verl/5.jsonl"))];
  expect(valuesOf(last)).toEqual({ validation: RIGHT, "validation:score": [1.1, 0, 1.1, 1.1] });
  expect(last.scores.map(({ problem }) => problem)).toEqual(first.scores.map(({ problem }) => problem));
});

test("a table in a run's folder needs only scores, and other files there are passed over", async () => {
  const others = {
    "train.jsonl": '{"input": "a", "step": 1}\n',
    "config.json": "{}",
    "loss.csv": "score\n9\n",
  };
  const folder = folderWith({ ...others, "scores.csv": "evaluation,id,score\nsums,a,1\nsums,b,0\n" });
  expect(valuesOf(await readRunFolder(folder))).toEqual({ sums: [1, 0] });
  await expect(readRunFolder(folderWith(others))).rejects.toThrow("holds no scores");
});

test("replies come once each, and log-likelihoods are refused", async () => {
  const repliesIn = async (name, file) => {
    const replies = [];
    for await (const { value } of await loggedRollouts(fileIn(fixture(name), file)))
      replies.push(`${value.ground_truth} ${value.completion ?? value.completions}`);
    return replies;
  };
  const tagged = ["6", "7", "6", "6"].map((truth) => `${truth} <answer>6</answer>`);
  expect(await repliesIn("lm-eval", /samples_gcd_2/)).toEqual(tagged);
  expect(await repliesIn("inspect", /\.eval$/)).toEqual([...tagged, ...tagged]);
  expect(await repliesIn("inspect", /\.gz$/)).toEqual([...tagged, ...tagged]);
  expect((await repliesIn("lighteval", /parquet$/)).sort()).toEqual(["6 6", "6 6", "6 6", "7 6"]);
  for (const file of [/samples_gcd_choice/, /samples_gcd_text/])
    await expect(repliesIn("lm-eval", file)).rejects.toThrow("holds log-likelihoods");
});
