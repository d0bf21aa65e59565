import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("rows go to standard output, and what yields none to standard error", () => {
  const args = ["import", "countdown/answer", "-", "--json", "--column", "numbers=hand", "--target", "24"];
  const { status, stdout, stderr } = runCli(args, { input: "hand\n1 1 4 6\n1 1 1 1\n" });
  expect(status).toBe(0);
  expect(jsonLines(stdout).map((row) => row.reward_model.ground_truth)).toEqual([
    '{"numbers":[1,1,4,6],"target":24}',
  ]);
  expect(stderr).toBe(
    "standard input:3: The problem has no solution. [unsolvable]\n1 row(s); skipped 1 unsolvable.\n",
  );
});

test("a cycle is named and exits 2, and the other plans are kept", () => {
  const input = "plan,step,duration,after\na,mix,1 min,bake\na,bake,1 min,mix\nb,rest,1 h,\n";
  const { status, stdout, stderr } = runCli(["import", "asynchow/nl", "-", "--json"], { input });
  expect(status).toBe(2);
  expect(jsonLines(stdout)).toHaveLength(1);
  expect(stderr).toContain("standard input:2: The plan has a cycle: mix -> bake -> mix.");
});

test.each([
  [["omega/gcd", "no-such.csv"], "no-such.csv: no such file"],
  [["omega/gcd", "-", "--column", "numbers=a"], "no use for a numbers column"],
  [["omega/gcd", "-", "--target", "24"], "target is for the tasks of countdown"],
  [["sat/answer", "-", "--budget", "5"], "budget is for trace tasks"],
  [["asynchow/nl", "-", "--unit", "parsecs"], "is not a unit of time"],
  [["omega/gcd", "-", "--credit", "Someone"], "Add --out"],
])("%j exits 2", (args, cause) => {
  const { status, stderr } = runCli(["import", ...args], { input: "question\ngcd(4 and 6)" });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(cause) });
});

test("--out writes a dataset that verifies, and each of its formats imports to the same rows", () => {
  const folder = tempFolder();
  const out = join(folder, "out");
  writeFileSync(
    join(folder, "tea_train.csv"),
    'step,duration,after\n=Boil,4 min,\n"Steep ""well""",3 min,=Boil\n',
  );
  writeFileSync(join(folder, "tea_test.csv"), "step,duration,after\nWait,1 month,\n");
  const files = ["tea_train.csv", "tea_test.csv"].map((name) => join(folder, name));
  expect(
    runCli(["import", "asynchow/nl", ...files, "--out", out, "--format", "arrow,parquet,jsonl,csv"]).status,
  ).toBe(0);
  expect(runCli(["verify", out]).status).toBe(0);

  const shards = readdirSync(join(out, "asynchow-nl"))
    .sort()
    .map((name) => join(out, "asynchow-nl", name));
  const written = shards
    .filter((shard) => shard.endsWith(".jsonl"))
    .flatMap((shard) => jsonLines(readFileSync(shard, "utf8")));
  expect(written.map(({ extra_info }) => extra_info.split)).toEqual(["test", "train"]);
  for (const format of ["arrow", "parquet", "jsonl", "csv"]) {
    const { stdout, stderr } = runCli([
      "import",
      "asynchow/nl",
      ...shards.filter((shard) => shard.endsWith(format)),
      "--json",
    ]);
    expect({ rows: jsonLines(stdout), stderr }).toEqual({ rows: written, stderr: "2 row(s).\n" });
  }
});
