/** Finds out what a path or a value holds, and checks it. */
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type Advice, parseAdvice } from "@crosstrain/advisor";
import { InputError, messageOf } from "@crosstrain/core";
import { MANIFEST_FILE } from "@crosstrain/dataset";
import {
  checkSchema,
  complainAt,
  displayName,
  explainSystemError,
  readText,
  STANDARD_INPUT,
} from "@crosstrain/files";
import { STUDY_RESULTS_VERSION, type StudyResults, studyResultsSchema } from "@crosstrain/results";
import { type DrawnTheory, THEORY_VERSION, theorySchema } from "./theory-schema.ts";

export type Subject = StudyResults | Advice | DrawnTheory | { format: "dataset"; folder: string };

const RESULTS_FILE = "results.json";
const MAX_LENGTH = 2 ** 28;
const WHAT_IS_READ =
  "Give a dataset's folder, a study's folder or its results.json, or the output of `advise --json` or `theory --json`.";

export function checkSubject(value: unknown, place: string): Subject {
  const { format, formatVersion } = (value ?? {}) as { format?: unknown; formatVersion?: unknown };
  const refuseNewerThan = (version: number): void => {
    if (typeof formatVersion !== "number" || formatVersion <= version) return;
    throw new InputError(
      `${place}: format version ${formatVersion} is newer than this crosstrain reads (${version}). Upgrade crosstrain.`,
    );
  };
  switch (format) {
    case "crosstrain-study-results":
      refuseNewerThan(STUDY_RESULTS_VERSION);
      return checkSchema(studyResultsSchema, value, complainAt(place));
    case "crosstrain-theory":
      refuseNewerThan(THEORY_VERSION);
      return checkSchema(theorySchema, value, complainAt(place));
    case "crosstrain-advice":
      return parseAdvice(value, place);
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

export async function readSubject(path: string): Promise<Subject> {
  if (!(await isFolder(path))) {
    if (basename(path) === MANIFEST_FILE) return { format: "dataset", folder: dirname(path) };
    return checkSubject(await readJson(path), displayName(path));
  }
  if (existsSync(join(path, RESULTS_FILE))) return readSubject(join(path, RESULTS_FILE));
  if (existsSync(join(path, MANIFEST_FILE))) return { format: "dataset", folder: path };
  throw new InputError(`${path} holds neither ${RESULTS_FILE} nor ${MANIFEST_FILE}. ${WHAT_IS_READ}`);
}
