/**
 * Which study file made an output folder. It is noted in the user's cache and not in the folder, since a study names
 * plug-ins and rewards, and a stranger's results must not choose what code runs.
 */
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { cachePath, fingerprint, writeAtomic } from "@crosstrain/files";

export interface StudyOfFolder {
  study: string;
  data?: string;
  input?: string;
  plugins?: string[];
  requirements?: string[];
}

const noteOf = (out: string): string => cachePath("studies", `${fingerprint(resolve(out))}.json`);

/** Without the note, `export mix` asks for the file. */
export function rememberStudy(out: string, study: StudyOfFolder): Promise<void> {
  return writeAtomic(noteOf(out), JSON.stringify(study)).catch(() => {});
}

export function recallStudy(out: string): Promise<StudyOfFolder | undefined> {
  return readFile(noteOf(out), "utf8")
    .then((text) => JSON.parse(text) as StudyOfFolder)
    .catch(() => undefined);
}
