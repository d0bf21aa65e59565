/** Finds out what a path or a value holds, and checks it. */
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import {
  type Advice,
  parseAdvice,
  parseProbeAdvice,
  parseTransferMatrix,
  type ProbeAdvice,
  type TransferMatrix,
} from "@crosstrain/advisor";
import { InputError, messageOf } from "@crosstrain/core";
import { MANIFEST_FILE } from "@crosstrain/dataset";
import {
  checkSchema,
  complainAt,
  displayName,
  explainSystemError,
  readText,
  refuseNewerFormat,
  STANDARD_INPUT,
} from "@crosstrain/files";
import { parseResults, type StudyResults } from "@crosstrain/results";
import type { LabelledResults } from "./side-by-side-page.ts";
import { type DrawnTheory, THEORY_VERSION, theorySchema } from "./theory-schema.ts";

export type Subject =
  | StudyResults
  | Advice
  | ProbeAdvice
  | TransferMatrix
  | DrawnTheory
  | { format: "dataset"; folder: string }
  | { format: "side-by-side"; studies: LabelledResults[] };

const RESULTS_FILE = "results.json";
const MAX_LENGTH = 2 ** 28;
const WHAT_IS_READ =
  "Give a dataset's folder, a study's folder or its results.json, or the output of `advise --json` or `theory --json`.";

function checkSubject(value: unknown, place: string): Subject {
  switch ((value as { format?: unknown } | null | undefined)?.format) {
    case "crosstrain-study-results":
      return parseResults(value, place);
    case "crosstrain-theory":
      refuseNewerFormat(value, THEORY_VERSION, place);
      return checkSchema(theorySchema, value, complainAt(place));
    case "crosstrain-advice":
      return parseAdvice(value, place);
    case "crosstrain-probe-advice":
      return parseProbeAdvice(value, place);
    case "crosstrain-transfer-matrix":
      return parseTransferMatrix(value, place);
    default:
      throw new InputError(`${place}: not something that a report can be made from. ${WHAT_IS_READ}`);
  }
}

async function readJson(file: string): Promise<unknown> {
  const text = await readText(file, MAX_LENGTH);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === "" ? "empty" : `cut short or not JSON (${messageOf(error)})`;
    throw new InputError(`${displayName(file)}: ${cause}. ${WHAT_IS_READ}`);
  }
}

export async function isFolder(path: string): Promise<boolean> {
  try {
    return path !== STANDARD_INPUT && (await stat(path)).isDirectory();
  } catch (error) {
    throw explainSystemError(error, path);
  }
}

async function readSubject(path: string): Promise<Subject> {
  if (!(await isFolder(path))) {
    if (basename(path) === MANIFEST_FILE) return { format: "dataset", folder: dirname(path) };
    return checkSubject(await readJson(path), displayName(path));
  }
  if (existsSync(join(path, RESULTS_FILE))) return readSubject(join(path, RESULTS_FILE));
  if (existsSync(join(path, MANIFEST_FILE))) return { format: "dataset", folder: path };
  throw new InputError(`${path} holds neither ${RESULTS_FILE} nor ${MANIFEST_FILE}. ${WHAT_IS_READ}`);
}

function openSource(source: unknown): Subject | Promise<Subject> {
  return typeof source === "string" ? readSubject(source) : checkSubject(source, "The report's source");
}

/** Each source is a path or a value. Several must all be studies' results. */
export async function subjectOf(sources: readonly unknown[]): Promise<Subject> {
  if (sources.length <= 1) return openSource(sources[0]);
  const studies: (LabelledResults & { place: string })[] = [];
  for (const [index, source] of sources.entries()) {
    const results = await openSource(source);
    const place = typeof source === "string" ? displayName(source) : `Source ${index + 1}`;
    if (results.format !== "crosstrain-study-results") {
      throw new InputError(`${place} is not a study's results, and only those can be set side by side.`);
    }
    if (studies.some((study) => study.place === place)) throw new InputError(`${place} is named twice.`);
    studies.push({ label: results.name, place, results });
  }
  const isShared = (name: string): boolean => studies.filter(({ label }) => label === name).length > 1;
  return {
    format: "side-by-side",
    studies: studies.map(({ label, place, results }) => ({
      label: isShared(label) ? place : label,
      results,
    })),
  };
}
