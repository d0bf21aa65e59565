import { join, parse } from "node:path";
import type { Advice } from "@crosstrain/advisor";
import { InputError } from "@crosstrain/core";
import { STANDARD_INPUT, writeAtomic } from "@crosstrain/files";
import type { StudyResults } from "@crosstrain/results";
import type { TheoryResult } from "@crosstrain/theory";
import { checkSubject, isFolder, readSubject } from "./read-source.ts";
import type { Report } from "./render-subject.ts";

export type { Report };

/** A string is a path: a dataset's folder, a study's folder, or a JSON file that holds one of the others. */
export type ReportSource = string | StudyResults | Advice | TheoryResult;

export interface ReportOutput {
  /** The page's file. Its name ends in `.html`. */
  html?: string;
  /** The folder for the SVG figures. */
  figures?: string;
}

export async function buildReport(source: ReportSource): Promise<Report> {
  const subject =
    typeof source === "string" ? await readSubject(source) : checkSubject(source, "The report's source");
  // The charting library is slow to load, and most programs that import crosstrain draw nothing.
  const { renderSubject } = await import("./render-subject.ts");
  return renderSubject(subject);
}

export async function renderStudyReport(results: StudyResults): Promise<string> {
  return (await buildReport(results)).html;
}

/** In a folder, or else beside a file and named after it. A study's own page is `report.html`. */
async function defaultPage(source: ReportSource): Promise<string> {
  if (typeof source !== "string" || source === STANDARD_INPUT) return "report.html";
  if (await isFolder(source)) return join(source, "report.html");
  const { dir, name, ext } = parse(source);
  if (name === "results" || name === "manifest") return join(dir, "report.html");
  return join(dir, `${ext === ".json" ? name : name + ext}.html`);
}

/** Writes what `output` names, or with neither, the page beside its source. Gives the files written. */
export async function writeReport(source: ReportSource, output: ReportOutput = {}): Promise<string[]> {
  // This keeps a slip of the hand from overwriting the results themselves.
  if (output.html !== undefined && !/\.html?$/i.test(output.html)) {
    throw new InputError(`${output.html}: a report's file must end in .html.`);
  }
  const report = await buildReport(source);
  const page = output.html ?? (output.figures === undefined ? await defaultPage(source) : undefined);
  const files = new Map(page === undefined ? [] : [[page, report.html]]);
  if (output.figures !== undefined) {
    for (const [name, figure] of Object.entries(report.figures))
      files.set(join(output.figures, name), figure);
  }
  for (const [file, content] of files) await writeAtomic(file, content);
  return [...files.keys()];
}
