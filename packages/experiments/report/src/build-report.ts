import { join, parse } from "node:path";
import type { Advice, ProbeAdvice } from "@crosstrain/advisor";
import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { InputError } from "@crosstrain/core";
import { refuseForeignFile, STANDARD_INPUT, writeAtomic } from "@crosstrain/files";
import type { StudyResults } from "@crosstrain/results";
import type { TheoryResult } from "@crosstrain/theory";
import { isFolder, subjectOf } from "./read-source.ts";
import type { Report } from "./render-subject.ts";

export type { Report };

/** How our pages and figures begin. An editor of SVG saves them otherwise. */
const PAGE_MARK = /<meta name="generator" content="crosstrain"/;
const FIGURE_MARK =
  /^<svg xmlns="[^"]*" role="img" aria-label="[^"]*" width="[^>]* font-family="[^>]*><rect [^>]*\/><g transform="translate\(/;

/**
 * A string is a path: a dataset's folder, a study's folder, or a JSON file that holds one of the others. A list of
 * studies' results is set side by side.
 */
export type ReportSource =
  string | StudyResults | Advice | ProbeAdvice | TheoryResult | readonly (string | StudyResults)[];

export interface ReportOptions {
  /** From `loadCatalog`. The page holds the code of its JavaScript plug-ins, where it shows their tasks. */
  catalog?: Catalog;
  /** Hears of a plug-in that the page could use, and lacks. */
  onNotice?: (message: string) => void;
}

export interface ReportOutput extends ReportOptions {
  /** The page's file. Its name ends in `.html`. */
  html?: string;
  /** The folder for the SVG figures. */
  figures?: string;
}

export async function buildReport(
  source: ReportSource,
  { catalog = DEFAULT_CATALOG, onNotice }: ReportOptions = {},
): Promise<Report> {
  const subject = await subjectOf([source].flat());
  // The charting library is slow to load, and most programs that import crosstrain draw nothing.
  const { renderSubject } = await import("./render-subject.ts");
  return renderSubject(subject, catalog, onNotice);
}

export async function renderStudyReport(results: StudyResults): Promise<string> {
  return (await buildReport(results)).html;
}

/** In a folder, or else beside a file and named after it. A study's own page is `report.html`. */
async function defaultPage(given: ReportSource): Promise<string> {
  const [source, another] = [given].flat();
  if (another !== undefined) return "side-by-side.html";
  if (typeof source !== "string" || source === STANDARD_INPUT) return "report.html";
  if (await isFolder(source)) return join(source, "report.html");
  const { dir, name, ext } = parse(source);
  if (name === "results" || name === "manifest") return join(dir, "report.html");
  return join(dir, `${ext === ".json" ? name : name + ext}.html`);
}

/** This keeps a slip of the hand from overwriting the results themselves. */
export function checkPageName(file: string): void {
  if (!/\.html?$/i.test(file)) throw new InputError(`${file}: a report's file must end in .html.`);
}

/** Writes what `output` names, or with neither, the page beside its source. It replaces no file of the user's. Gives the files written. */
export async function writeReport(source: ReportSource, output: ReportOutput = {}): Promise<string[]> {
  if (output.html !== undefined) checkPageName(output.html);
  const report = await buildReport(source, output);
  const page = output.html ?? (output.figures === undefined ? await defaultPage(source) : undefined);
  const files = new Map(page === undefined ? [] : [[page, report.html]]);
  if (output.figures !== undefined) {
    for (const [name, figure] of Object.entries(report.figures))
      files.set(join(output.figures, name), figure);
  }
  for (const file of files.keys()) await refuseForeignFile(file, file === page ? PAGE_MARK : FIGURE_MARK);
  for (const [file, content] of files) await writeAtomic(file, content);
  return [...files.keys()];
}
