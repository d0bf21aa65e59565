import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import { pythonEnvironment } from "@crosstrain/environments";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { gradeRolloutFile, readProblems } from "./index.ts";

/** Rows that are both problems and rollouts. After Parquet, pandas holds lists as NumPy arrays, and prints those. */
const WRITER = String.raw`
import gzip, json, shutil
import pandas as pd

rows = [
    {
        "data_source": "sat/answer",
        "clauses": [[1, -2, 3], [-1, n]],
        "reward_model": {"ground_truth": json.dumps({"clauses": [[1, -2, 3], [-1, n]]})},
        "completion": [{"role": "user", "content": "Go."}, {"role": "assistant", "content": f"It's \"é😀\"\n\\boxed{{v1=T v{n}=T}}"}],
        "extra_info": {"split": "test", "id": f"p{n}"},
        "finish_reason": None if n % 2 else "length",
        "kl": float("nan"),
    }
    for n in range(4, 204)
]
with open("dumps.jsonl", "w") as file:
    file.writelines(json.dumps(row) + "\n" for row in rows)
with open("dump.json", "w") as file:
    json.dump(rows, file)
frame = pd.DataFrame(rows)
frame.to_json("columns.json")
frame.to_json("lines.jsonl.gz", orient="records", lines=True)
frame.to_csv("lists.csv")
frame.to_parquet("rows.parquet")
pd.read_parquet("rows.parquet").to_csv("arrays.csv.gz", index=False)
frame.astype({"data_source": "category"}).to_feather("lz4.feather")
frame.to_feather("zstd.feather", compression="zstd")
with open("rows.parquet", "rb") as plain, gzip.open("rows.parquet.gz", "wb") as packed:
    shutil.copyfileobj(plain, packed)
`;

test("problems and rollouts read the same from all that Python and pandas write", async () => {
  const cwd = tempFolder();
  const { executable, env } = await pythonEnvironment("dev");
  execFileSync(executable, ["-c", WRITER], { cwd, env });
  const expected = Array.from({ length: 200 }, (_, i) => i + 4);
  expect(readdirSync(cwd)).toHaveLength(10);
  for (const name of readdirSync(cwd)) {
    const [problems, rollouts] = [[], []];
    for await (const { problem, split } of readProblems(DEFAULT_CATALOG.task("sat/answer"), join(cwd, name)))
      problems.push([problem.clauses[0][1], split]);
    for await (const { rollout, verdict, fault } of gradeRolloutFile(join(cwd, name)))
      rollouts.push(
        fault ?? [rollout.id, rollout.completion.split("\n")[0], rollout.cutOff ?? false, verdict.acc],
      );
    expect(problems, name).toEqual(expected.map((n) => [n, "test"]));
    expect(rollouts, name).toEqual(expected.map((n) => [`p${n}`, 'It\'s "é😀"', n % 2 === 0, 1]));
  }
});

const TYPED_WRITER = String.raw`
from decimal import Decimal
import pandas as pd

frame = pd.DataFrame({"task": "omega/gcd", "answer": [40, 7], "output": ["é \\boxed{40}", None]})
frame.astype({"answer": float}).to_csv("floats.csv")
frame.assign(answer=[["40"], ["7"]]).to_csv("lists.csv")
frame.assign(answer=[Decimal("40.00"), Decimal("7")]).to_parquet("decimals.parquet")
frame.assign(output=["é \\boxed{40}".encode(), None]).to_parquet("bytes.parquet")
`;

test("a ground truth and a completion keep their meaning in any type of column", async () => {
  const cwd = tempFolder();
  const { executable, env } = await pythonEnvironment("dev");
  execFileSync(executable, ["-c", TYPED_WRITER], { cwd, env });
  expect(readdirSync(cwd)).toHaveLength(4);
  for (const name of readdirSync(cwd)) {
    const found = [];
    for await (const { rollout, verdict, fault } of gradeRolloutFile(join(cwd, name)))
      found.push(fault ?? `${rollout.ground_truth} ${verdict.reason}`);
    expect(found, name).toEqual(["40 correct", "7 no_completion"]);
  }
});
