import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isAbsolute, join, relative } from "node:path";
import { InputError, quote } from "@crosstrain/core";
import { refuseNewerFormat, withFolderLock, writeAtomic } from "@crosstrain/files";
import { renderStudyReport } from "@crosstrain/report";
import {
  observationLines,
  OBSERVATIONS_HEADER,
  STUDY_RESULTS_VERSION,
  type StudyResults,
} from "@crosstrain/results";
import { FIRST_SEARCH_SEED, holdsSearch } from "../mix/search-log.ts";
import { outlineOf, type PlannedStudy } from "../plan/outline.ts";
import { observationsOf } from "./evidence.ts";
import { type Evidence, summarise } from "./results.ts";
import { readAllRecords, seedsIn } from "./run-folder.ts";

export const RESULTS_FILE = "results.json";
export const REPORT_FILE = "report.html";
const OBSERVATIONS_FILE = "observations.csv";

const WAIT_SECONDS = 300;

async function checkOwnResults(out: string, name: string): Promise<void> {
  const file = join(out, RESULTS_FILE);
  if (!existsSync(file)) return;
  const found = await readFile(file, "utf8")
    .then((text) => JSON.parse(text) as Partial<StudyResults> | null)
    .catch(() => null);
  if (found?.format !== "crosstrain-study-results") {
    throw new InputError(`${file} is not a study's results. Move it away, or use another folder.`);
  }
  refuseNewerFormat(found, STUDY_RESULTS_VERSION, file);
  if (String(found.name).normalize() !== name.normalize()) {
    throw new InputError(
      `${file} belongs to the study ${quote(String(found.name))}. Move it away, or use another folder.`,
    );
  }
}

async function checkOwnReport(out: string, name: string): Promise<void> {
  const file = join(out, REPORT_FILE);
  if (!existsSync(file)) return;
  const page = await readFile(file, "utf8").catch(() => "");
  const isOurs = page.includes('<meta name="generator" content="crosstrain"');
  if (isOurs && (existsSync(join(out, RESULTS_FILE)) || page.includes(`<title>${name} ·`))) return;
  throw new InputError(`${file} is not this study's report. Move it away, or use another folder.`);
}

async function checkOwnObservations(out: string): Promise<void> {
  const file = join(out, OBSERVATIONS_FILE);
  if (!existsSync(file)) return;
  const table = await readFile(file, "utf8").catch(() => "");
  if (table.startsWith(OBSERVATIONS_HEADER) && seedsIn(out).length > 0) return;
  throw new InputError(`${file} is not this study's table. Move it away, or use another folder.`);
}

/** Refuses a folder that holds a file which this study would overwrite, but did not write. */
export async function checkOwnFolder(out: string, name: string): Promise<void> {
  await checkOwnResults(out, name);
  await checkOwnReport(out, name);
  await checkOwnObservations(out);
}

/** Indented, for diffs, but with each innermost list or object on one line. */
function formatJson(value: unknown): string {
  const leaf = /([[{])\n((?:.*[^[{\n]\n)+?) *([\]}])/g;
  const joined = JSON.stringify(value, null, 1).replace(
    leaf,
    (_, open: string, lines: string, close: string) => open + lines.replace(/^ +|\n/gm, "") + close,
  );
  return `${joined}\n`;
}

/** A path outside the working folder is this machine's business, and results may be published. */
function exportCommand(out: string): string {
  const path = relative(".", out) || ".";
  const isPlain = /^[\w./][\w./-]*$/.test(path) && !path.startsWith("..") && !isAbsolute(path);
  return `crosstrain export mix ${isPlain ? path : "RUN"} --out DIR`;
}

export async function writeSummary(out: string, evidence: Evidence): Promise<StudyResults> {
  // Hours may have passed since the run began.
  await checkOwnFolder(out, evidence.name);
  const results = summarise(evidence, exportCommand(out));
  await writeAtomic(join(out, RESULTS_FILE), formatJson(results));
  await writeAtomic(join(out, REPORT_FILE), await renderStudyReport(results));
  await writeAtomic(join(out, OBSERVATIONS_FILE), [...observationLines(observationsOf(evidence))].join(""));
  return results;
}

/** Sums up every finished run in the folder, whoever ran it. Writes nothing until a seed has finished every condition. */
export function writeResults(out: string, planned: PlannedStudy): Promise<StudyResults | undefined> {
  const write = async (): Promise<StudyResults | undefined> => {
    const { stages } = planned.graph;
    const seeds = await readAllRecords(out, stages);
    // The runs of a search are in its results only through its fit.
    if (await holdsSearch(out))
      for (const seed of seeds.keys()) if (seed >= FIRST_SEARCH_SEED) seeds.delete(seed);
    const isBegun = [...seeds.values()].some((records) => records.size === stages.length);
    return isBegun ? writeSummary(out, { ...outlineOf(planned), seeds }) : undefined;
  };
  return withFolderLock(out, write, { waitSeconds: WAIT_SECONDS });
}
