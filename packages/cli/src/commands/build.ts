import type { DatasetFormat } from "@crosstrain/dataset";
import type { Command } from "commander";
import { examples, formatList, positiveNumber, wholeNumber } from "../arguments.ts";
import { printDataset } from "../dataset-summary.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, printJson, withProgress } from "../terminal.ts";

interface Flags extends PluginFlags {
  out: string;
  seed?: number;
  workers?: number;
  scale?: number;
  format?: DatasetFormat[];
  input?: string;
  json?: boolean;
}

export function addBuild(program: Command): void {
  program
    .command("build")
    .summary("build a recipe's datasets, checking every row")
    .description(
      "Builds a recipe. A dataset already in the folder is replaced, whole or not at all; other files stay.",
    )
    .argument(
      "[recipe]",
      "a YAML recipe, a dataset's manifest.json, or the name of a recipe that ships",
      "paper",
    )
    .option("--out <dir>", "the dataset's folder", "datasets/out")
    .option("--seed <n>", "in place of the recipe's seed", wholeNumber(0))
    .option(
      "--workers <n>",
      "threads; the bytes are the same for any number (default: the cores, up to 8)",
      wholeNumber(1),
    )
    .option("--scale <x>", "multiplies every row count", positiveNumber)
    .option(
      "--format <list>",
      "any of arrow,parquet,jsonl,csv (default: the recipe's, or arrow,parquet)",
      formatList,
    )
    .option("--input <dir>", "the folder of the files that the recipe reads, in place of a download")
    .addOption(pluginOption())
    .option("--json", "print the manifest")
    .addHelpText(
      "after",
      examples(
        "crosstrain build",
        "crosstrain build my-recipe.yaml --out data --format parquet,jsonl",
        "crosstrain build --scale 0.01 --out trial",
        "crosstrain build asynchow-official --input ~/asynchow --out official",
      ),
    )
    .action(async (recipe: string, { format, json, ...flags }: Flags) => {
      const { buildDataset } = await import("@crosstrain/dataset");
      const catalog = await catalogFromFlags(flags);
      const manifest = await withProgress((onProgress) =>
        buildDataset({ ...flags, recipe, catalog, formats: format, onProgress, onNotice: note }),
      );
      await (json ? printJson(manifest) : printDataset(manifest, flags.out));
    });
}
