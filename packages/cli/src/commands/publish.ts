import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import { InputError } from "@crosstrain/core";
import type { Publication, PublicationPreview, PublishResultsOptions } from "@crosstrain/hub";
import type { Command } from "commander";
import { commaList, examples } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, print, printJson, printTable, withProgress } from "../terminal.ts";

interface Flags extends PluginFlags {
  config?: string[];
  private?: boolean;
  revision?: string;
  createPr?: boolean;
  overwrite?: boolean;
  allowImported?: boolean;
  license?: string;
  title?: string;
  link?: string;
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

/** The results that a path stands for: a file, or a study's folder. Any other path is a dataset's. */
function resultsFileOf(source: string): string | undefined {
  const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
  if (isFile(source)) return basename(source) === "manifest.json" ? undefined : source;
  const inside = join(source, "results.json");
  return isFile(inside) && !isFile(join(source, "manifest.json")) ? inside : undefined;
}

async function readStudyOutput(
  file: string,
  flags: Flags,
  catalog: Catalog,
): Promise<Pick<PublishResultsOptions, "results" | "report">> {
  if (flags.config || flags.allowImported)
    throw new InputError(
      `--config and --allow-imported are for a dataset, and ${file} is a study's results.`,
    );
  const [{ readResults }, { buildReport }] = await Promise.all([
    import("@crosstrain/results"),
    import("@crosstrain/report"),
  ]);
  const results = await readResults(file);
  return { results, report: await buildReport(results, { catalog, onNotice: note }) };
}

async function runPublish(source: string, repo: string, flags: Flags): Promise<void> {
  const { config: configs, dryRun, json } = flags;
  if (flags.out !== undefined && !dryRun) throw new InputError("--out is for a dry run. Add --dry-run.");
  const hub = await import("@crosstrain/hub");
  const catalog = await catalogFromFlags(flags);
  const resultsFile = resultsFileOf(source);
  const subject = resultsFile
    ? await readStudyOutput(resultsFile, flags, catalog)
    : { folder: source, configs, catalog };
  const options = { ...flags, ...subject, repo, onNotice: note };
  if (dryRun) {
    const preview = await withProgress((onProgress) => hub.previewPublication({ ...options, onProgress }));
    return json ? printJson(preview) : printPreview(preview);
  }
  note(
    resultsFile
      ? `Publishing ${resultsFile} and its report to ${repo}.`
      : `Verifying ${source}, then publishing it to ${repo}.`,
  );
  const publication = await withProgress((onProgress) =>
    "results" in options
      ? hub.publishResults({ ...options, onProgress })
      : hub.publishDataset({ ...options, onProgress }),
  );
  return json ? printJson(publication) : printPublication(publication);
}

export function addPublish(program: Command): void {
  const names = commaList((name) => name);
  program
    .command("publish")
    .summary("put a verified dataset, or a study's results and report, on the Hugging Face Hub")
    .description(
      "Makes one commit with the Parquet shards, the tokenizer, the manifest and a card, and deletes our own stale shards. " +
        "For a study, the commit holds the results, the report, its figures and a card. " +
        "The token comes from HF_TOKEN or Hugging Face's token file. HF_ENDPOINT is honoured.",
    )
    .argument("<source>", "a dataset's folder, or a study's folder or results file")
    .argument("<repo>", "OWNER/NAME; it is made if need be")
    .option(
      "--config <names>",
      "only these configs, with commas or repeated; others published before stay",
      (text, earlier: string[] = []) => [...earlier, ...names(text)],
    )
    .addOption(pluginOption())
    .option("--private", "make a new repository private, and refuse a public one")
    .option("--revision <branch>", "commit to this branch, made if need be")
    .option("--create-pr", "open a pull request")
    .option(
      "--overwrite",
      "replace the README and any file in the way, and delete the configs that are not sent",
    )
    .option("--allow-imported", "also publish imported data or rows from files, whose licence is not ours")
    .option("--license <id>", "for the card (default: apache-2.0, or other with imported data)")
    .option("--title <text>", "for the card (default: made from the tasks, or the study's question)")
    .option("--link <url>", "for the card: where readers find the code and any plug-ins")
    .option("--dry-run", "write out what would go up; needs no token or network")
    .option("--out <dir>", "with --dry-run: an empty folder to write to (default: a new temporary one)")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain publish datasets/out me/reasoning --dry-run --out preview",
        "crosstrain publish datasets/out me/reasoning --private --config gcd-easy,comp-easy",
        "crosstrain publish runs/my-study me/my-study-results",
      ),
    )
    .action(runPublish);
}
