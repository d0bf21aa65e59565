import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { buildDataset, readRows } from "./index.ts";

const rows = { train: 40, validation: 5, test: 10 };

export const SMALL = {
  shardRows: 25,
  configs: {
    corpus: {
      corpus: [
        { source: "countdown/trace", rows },
        { source: "sat/snippet", rows },
      ],
    },
    gcd: { task: "omega/gcd", rows },
    sat: { task: "sat/trace", level: "hard", rows },
    plans: { task: "asynchow/nl", rows },
    mix: { mix: { gcd: 3, sat: 1 }, rows: { train: 20 } },
  },
};

export async function built(recipe = SMALL, options = {}) {
  const out = join(tempFolder(), "out");
  return { out, manifest: await buildDataset({ recipe, out, ...options }) };
}

const originals = tempFolder("run");
const manifests = {};

/** A copy of the small dataset to damage. Each set of formats is built once. */
export async function copyOf(...formats) {
  const original = join(originals, formats.join());
  manifests[original] ??= await buildDataset({ recipe: SMALL, out: original, formats });
  const out = tempFolder();
  cpSync(original, out, { recursive: true });
  return { out, manifest: structuredClone(manifests[original]) };
}

export async function rowsOf(folder, config, split = "train") {
  const found = [];
  for await (const row of readRows(folder, { config, split })) found.push(row);
  return found;
}

/** The hash of every file below a folder. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    files.map((name) => [
      name,
      createHash("sha256")
        .update(readFileSync(join(folder, name)))
        .digest("hex"),
    ]),
  );
}

export function fileWith(name, content) {
  const file = join(tempFolder(), name);
  writeFileSync(file, content);
  return file;
}
