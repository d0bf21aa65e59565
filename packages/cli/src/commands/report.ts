import { join } from "node:path";
import type { Command } from "commander";
import { examples } from "../arguments.ts";
import { catalogFromFlags, type PluginFlags, pluginOption } from "../plugin-option.ts";
import { note, print, printJson } from "../terminal.ts";

interface ReportFlags extends PluginFlags {
  out?: string;
  figures?: string;
  json?: boolean;
}

/** `--out` is the page, or a folder for the page and the figures. */
export function reportOutput(out?: string, figures?: string): { html?: string; figures?: string } {
  const isFolder = out !== undefined && !/\.html?$/i.test(out);
  return isFolder ? { html: join(out, "report.html"), figures: figures ?? out } : { html: out, figures };
}

export function addReport(program: Command): void {
  program
    .command("report")
    .description("Turn a study's results, a dataset or advice into one HTML page, and SVG figures")
    .argument(
      "<sources...>",
      "the folder of a study, a verl export or a dataset, or JSON from study, advise or theory; - for standard input; several studies are set side by side",
    )
    .option(
      "--out <path>",
      "an .html file for the page, or a folder for report.html and the figures (default: a page beside the source)",
    )
    .option("--figures <dir>", "write each figure here as an SVG file; without --out, write no page")
    .addOption(pluginOption())
    .option("--json", "print the files written as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain report runs/gpt2-cpu",
        "crosstrain report datasets/out --out dataset.html",
        "crosstrain report results.json --out site",
        "crosstrain report first/results.json second/results.json",
        "crosstrain report runs/mine --plugin my-task.ts",
        "crosstrain theory --json | crosstrain report - --figures figures",
      ),
    )
    .action(async (sources: string[], { out, figures, json, ...plugins }: ReportFlags) => {
      const { writeReport } = await import("@crosstrain/report");
      const { collectVerlResults, isVerlExport } = await import("@crosstrain/cluster");
      const catalog = await catalogFromFlags(plugins);
      for (const source of sources.filter((each) => isVerlExport(each)))
        await collectVerlResults(source, { onNotice: note });
      const files = await writeReport(sources, { ...reportOutput(out, figures), catalog, onNotice: note });
      if (json) return printJson({ files });
      for (const file of files) await print(file);
    });
}
