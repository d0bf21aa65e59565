import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { survivesKills, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { buildDataset, readManifest, verifyDataset } from "./index.ts";

const recipeOf = (seed) => ({
  seed,
  shardRows: 200,
  configs: {
    gcd: { task: "omega/gcd", rows: { train: 1500 } },
    sat: { task: "sat/trace", rows: { train: 1500 } },
  },
});

test(
  "a build that is killed at random leaves a whole dataset, and ends as an unbroken one does",
  { timeout: 0 },
  async () => {
    const [earlier, recipe] = [tempFolder(), join(tempFolder(), "recipe.yaml")];
    await buildDataset({ recipe: recipeOf(1), out: earlier });
    writeFileSync(recipe, JSON.stringify(recipeOf(2)));
    let out;
    const expectWhole = async () => expect((await verifyDataset(out)).ok).toBe(true);
    await survivesKills({
      pauseMs: 0,
      async begin() {
        cpSync(earlier, (out = tempFolder()), { recursive: true });
        return { args: ["build", recipe, "--out", out] };
      },
      checkKilled: expectWhole,
      async outcome() {
        await expectWhole();
        return [await readManifest(out), readdirSync(out, { recursive: true }).sort()];
      },
    });
  },
);
