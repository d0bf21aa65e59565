import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { buildDataset } from "./build.ts";
import { verifyDataset } from "./verify.ts";

test("a held-out problem in another config's train rows is a fault, which a build leaves out", async () => {
  const home = tempFolder();
  const write = (name, questions) => {
    writeFileSync(
      join(home, name),
      questions.map((question) => `${JSON.stringify({ question, answer: "4" })}\n`).join(""),
    );
    return join(home, name);
  };
  const configs = {
    target: { test: write("held.jsonl", ["Shelf of box 18?"]) },
    extra: { train: write("extra.jsonl", ["Shelf of box 19?", "SHELF OF BOX 18"]) },
  };
  const faultsOf = async (keepsLeaks) => {
    const out = tempFolder();
    await buildDataset({ recipe: { formats: ["arrow"], configs }, out, workers: 1, keepsLeaks });
    return (await verifyDataset(out, { workers: 1 })).faults;
  };
  expect(await faultsOf(true)).toMatchObject([
    { kind: "leak", row: 1, message: "holds the problem of target/test row 0" },
  ]);
  expect(await faultsOf(false)).toEqual([]);
});
