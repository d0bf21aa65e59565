import { InputError, messageOf } from "@crosstrain/core";
import { checkSchema, complainAt, displayName, readText, refuseNewerFormat } from "@crosstrain/files";
import { migrate } from "./migrate.ts";
import { measuredOf, STUDY_RESULTS_VERSION, type StudyResults, studyResultsSchema } from "./study-results.ts";

const MAX_LENGTH = 2 ** 28;

/** Takes parsed JSON of this release or an earlier one. `place` names it in messages. */
export function parseResults(value: unknown, place: string): StudyResults {
  if ((value as Partial<StudyResults> | null)?.format !== "crosstrain-study-results") {
    throw new InputError(`${place} is not a study's results.`);
  }
  refuseNewerFormat(value, STUDY_RESULTS_VERSION, place);
  const check = (shaped: unknown): StudyResults => checkSchema(studyResultsSchema, shaped, complainAt(place));
  const { formatVersion } = value as { formatVersion?: unknown };
  const results = formatVersion === 1 || formatVersion === 2 ? migrate(value as object, check) : check(value);
  for (const { name, scores } of results.conditions) {
    const empty = scores.find((score) => !measuredOf(score));
    if (empty)
      throw new InputError(`${place}: ${name} has no accuracy, loss or value on ${empty.evaluation}.`);
  }
  return results;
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
