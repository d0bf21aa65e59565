import { InputError } from "@crosstrain/core";
import type { Publication, PublicationPreview } from "@crosstrain/hub";
import type { Command } from "commander";
import { commaList, examples } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, print, printJson, printTable, withProgress } from "../terminal.ts";

interface Flags extends PluginFlags {
  config?: string[];
  private?: boolean;
  revision?: string;
  createPr?: boolean;
  allowImported?: boolean;
  license?: string;
  dryRun?: boolean;
  out?: string;
  json?: boolean;
}

async function printPreview({ out, files }: PublicationPreview): Promise<void> {
  await printTable(
    ["file", "bytes"],
    files.map(({ path, bytes }) => [path, bytes]),
  );
  await print(`\nNothing was sent. These ${files.length} files are in ${out}`);
}

async function printPublication({ url, uploaded, deleted }: Publication): Promise<void> {
  for (const path of deleted) await print(`deleted ${path}`);
  const changed = uploaded.length + deleted.length > 0;
  await print(
    changed
      ? `Uploaded ${uploaded.length} file(s) in one commit: ${url}`
      : `Already there, so nothing was uploaded: ${url}`,
  );
}

async function runPublish(
  folder: string,
  repo: string,
  { config, dryRun, json, ...flags }: Flags,
): Promise<void> {
  if (flags.out !== undefined && !dryRun) throw new InputError("--out is for a dry run. Add --dry-run.");
  const { previewPublication, publishDataset } = await import("@crosstrain/hub");
  const options = { ...flags, folder, repo, configs: config, catalog: await catalogFromFlags(flags) };
  if (dryRun) {
    const preview = await withProgress((onProgress) => previewPublication({ ...options, onProgress }));
    return json ? printJson(preview) : printPreview(preview);
  }
  note(`Verifying ${folder}, then publishing it to ${repo}.`);
  const publication = await withProgress((onProgress) =>
    publishDataset({ ...options, onProgress, onNotice: note }),
  );
  return json ? printJson(publication) : printPublication(publication);
}

export function addPublish(program: Command): void {
  const names = commaList((name) => name);
  program
    .command("publish")
    .summary("verify a dataset and put it on the Hugging Face Hub")
    .description(
      "Makes one commit with the Parquet shards, the tokenizer, the manifest and a card, and deletes our own stale shards. " +
        "The token comes from HF_TOKEN or Hugging Face's token file. HF_ENDPOINT is honoured.",
    )
    .argument("<dir>", "a dataset's folder")
    .argument("<repo>", "OWNER/NAME; it is made if need be")
    .option(
      "--config <names>",
      "only these configs, with commas or repeated; others published before are deleted",
      (text, earlier: string[] = []) => [...earlier, ...names(text)],
    )
    .addOption(pluginOption())
    .option("--private", "make a new repository private, and refuse a public one")
    .option("--revision <branch>", "commit to this branch, made if need be")
    .option("--create-pr", "open a pull request")
    .option("--allow-imported", "also publish imported data, whose licence is not ours")
    .option("--license <id>", "for the card (default: apache-2.0, or other with imported data)")
    .option("--dry-run", "write out what would go up; needs no token or network")
    .option("--out <dir>", "with --dry-run: an empty folder to write to (default: a new temporary one)")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain publish datasets/out me/reasoning --dry-run --out preview",
        "crosstrain publish datasets/out me/reasoning --private --config gcd-easy,comp-easy",
      ),
    )
    .action(runPublish);
}
