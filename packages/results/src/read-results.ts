import { InputError, messageOf } from "@crosstrain/core";
import { checkSchema, complainAt, displayName, readText, refuseNewerFormat } from "@crosstrain/files";
import { STUDY_RESULTS_VERSION, type StudyResults, studyResultsSchema } from "./study-results.ts";

const MAX_LENGTH = 2 ** 28;

/** Takes parsed JSON of this release or an earlier one. `place` names it in messages. */
export function parseResults(value: unknown, place: string): StudyResults {
  if ((value as Partial<StudyResults> | null)?.format !== "crosstrain-study-results") {
    throw new InputError(`${place} is not a study's results.`);
  }
  refuseNewerFormat(value, STUDY_RESULTS_VERSION, place);
  return checkSchema(studyResultsSchema, value, complainAt(place));
}

export async function readResults(file: string): Promise<StudyResults> {
  const text = await readText(file, MAX_LENGTH);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${displayName(file)}: cut short or not JSON (${messageOf(error)}).`);
  }
  return parseResults(value, displayName(file));
}
