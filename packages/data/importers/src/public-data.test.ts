import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findTask } from "@crosstrain/rewards";
import { sharedPath } from "@crosstrain/testing";
import { describe, expect, test } from "vitest";
import { importRows } from "./index.ts";

const data = sharedPath("data");

async function run(taskId, name, options = {}) {
  const task = findTask(taskId);
  const rows = [];
  const notes = [];
  for await (const row of importRows(task, [join(data, name)], {
    ...options,
    onNote: (note) => notes.push(note),
  })) {
    expect(task.score(row.reward_model.ground_truth, row.solution, {}).acc).toBe(1);
    rows.push(row);
  }
  return { rows, notes, ids: rows.map(({ extra_info }) => extra_info.id) };
}

describe.skipIf(!data)("public data", () => {
  test.each([
    { split: "train", count: 1373, easy: 802, wrongRows: [109, 241, 409, 1207, 1252, 1288] },
    { split: "test", count: 225, easy: 107, wrongRows: [] },
  ])("the official AsyncHow $split split", async ({ split, count, easy, wrongRows }) => {
    const ids = [];
    for (const [taskId, view] of [
      ["asynchow/nl", "natural"],
      ["asynchow/graph", "graph"],
    ]) {
      const name = `asynchow/asynchow_${view}_${split}.jsonl`;
      const { rows, notes, ...read } = await run(taskId, name);
      const questions = readFileSync(join(data, name), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).question);
      expect(rows).toHaveLength(count);
      expect(rows.map(({ prompt }) => prompt[0].content)).toEqual(questions);
      expect(rows.filter(({ extra_info }) => extra_info.level === "easy")).toHaveLength(easy);
      expect(notes.map(({ kind, line }) => [kind, line - 1])).toEqual(wrongRows.map((row) => ["label", row]));
      const echoes = rows.filter(
        (row, i) => findTask(taskId).score(row.reward_model.ground_truth, questions[i], {}).acc,
      );
      expect(echoes).toEqual([]);
      ids.push(read.ids);
    }
    expect(ids[0]).toEqual(ids[1]);
  });

  test("a prompt of one view can be imported as the other", async () => {
    const name = "asynchow/asynchow_natural_test.jsonl";
    const [language, graph] = [await run("asynchow/nl", name), await run("asynchow/graph", name)];
    expect(graph.ids).toEqual(language.ids);
    expect(graph.rows[0].prompt[0].content).toContain("'START': [");
  });

  test("both Countdown files", async () => {
    expect((await run("countdown/trace", "countdown/d1_countdown_cd3_test.jsonl")).rows).toHaveLength(256);
    expect((await run("countdown/answer", "countdown/tot_24.csv", { target: 24 })).rows).toHaveLength(1362);
    const { rows, notes } = await run("countdown/trace", "countdown/tot_24.csv", { target: 24 });
    expect(rows).toHaveLength(1346);
    expect(notes.map(({ reason }) => reason)).toEqual(Array(16).fill("needs_fractions"));
  });

  test.each([
    ["sat/answer", "uf20-01", []],
    ["sat/answer", "uf100-01", []],
    ["sat/answer", "uuf50-01", ["unsolvable"]],
    ["sat/trace", "uf100-01", ["too_large"]],
  ])("%s takes SATLIB's %s", async (taskId, name, reasons) => {
    const { rows, notes } = await run(taskId, `cnf/${name}.cnf`);
    expect(notes.map(({ reason }) => reason)).toEqual(reasons);
    expect(rows).toHaveLength(1 - reasons.length);
  });
});
