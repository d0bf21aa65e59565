import { join } from "node:path";
import type { Command } from "commander";
import { examples } from "../arguments.ts";
import { note, print, printJson } from "../terminal.ts";

interface ReportFlags {
  out?: string;
  figures?: string;
  json?: boolean;
}

export function addReport(program: Command): void {
  program
    .command("report")
    .description("Turn a study's results, a dataset or advice into one HTML page, and SVG figures")
    .argument(
      "<source>",
      "the folder of a study, a verl export or a dataset, or JSON from study, advise or theory; - for standard input",
    )
    .option(
      "--out <path>",
      "an .html file for the page, or a folder for report.html and the figures (default: a page beside the source)",
    )
    .option("--figures <dir>", "write each figure here as an SVG file; without --out, write no page")
    .option("--json", "print the files written as JSON")
    .addHelpText(
      "after",
      examples(
        "crosstrain report runs/gpt2-cpu",
        "crosstrain report datasets/out --out dataset.html",
        "crosstrain report results.json --out site",
        "crosstrain theory --json | crosstrain report - --figures figures",
      ),
    )
    .action(async (source: string, { out, figures, json }: ReportFlags) => {
      const { writeReport } = await import("@crosstrain/report");
      const { collectVerlResults, isVerlExport } = await import("@crosstrain/cluster");
      if (isVerlExport(source)) await collectVerlResults(source, { onNotice: note });
      const isFolder = out !== undefined && !/\.html?$/i.test(out);
      const files = await writeReport(
        source,
        isFolder ? { html: join(out, "report.html"), figures: figures ?? out } : { html: out, figures },
      );
      if (json) return printJson({ files });
      for (const file of files) await print(file);
    });
}
