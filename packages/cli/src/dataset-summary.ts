import { SPLITS } from "@crosstrain/core";
import type { Manifest, ManifestConfig } from "@crosstrain/dataset";
import { note, print, printTable } from "./terminal.ts";

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

const bytesOf = ({ splits }: ManifestConfig): number =>
  Object.values(splits)
    .flatMap(({ files }) => files)
    .reduce((sum, { bytes }) => sum + bytes, 0);

/** The baseline that does best on the whole test split. */
function bestBaseline({ splits: { test } }: ManifestConfig): string {
  const accuracy = new Map<string, number>();
  for (const { baselines, rows } of test?.parts ?? []) {
    for (const [name, share] of Object.entries(baselines))
      accuracy.set(name, (accuracy.get(name) ?? 0) + (share * rows) / test!.rows);
  }
  const [best] = [...accuracy].sort(([, a], [, b]) => b - a);
  return best ? `${(best[1] * 100).toFixed(1).padStart(5)}% ${best[0]}` : "";
}

/** The table of what a folder holds, then what there is to know of its imported rows. */
export async function printDataset(manifest: Manifest, folder: string): Promise<void> {
  const { importWarnings, manifestEntries } = await import("@crosstrain/dataset");
  const configs = Object.entries(manifest.configs);
  await printTable(
    ["config", ...SPLITS, "     size", "best baseline on test"],
    configs.map(([name, config]) => [
      name,
      ...SPLITS.map((split) => config.splits[split]?.rows ?? 0),
      megabytes(bytesOf(config)).padStart(9),
      bestBaseline(config),
    ]),
  );
  const rows = manifestEntries(manifest).reduce((sum, { entry }) => sum + entry.rows, 0);
  const size = megabytes(configs.reduce((sum, [, config]) => sum + bytesOf(config), 0));
  await print(
    `\n${rows.toLocaleString("en-US")} checked rows as ${manifest.formats.join(", ")} (${size}) in ${folder}`,
  );
  for (const warning of importWarnings(manifest)) note(`warning: ${warning}`);
}
