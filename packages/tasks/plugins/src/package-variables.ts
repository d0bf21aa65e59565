import { delimiter } from "node:path";
import {
  packageFolders,
  type PackageNeeds,
  PACKAGES_VARIABLE,
  type PythonEnvironment,
  type PythonOptions,
} from "@crosstrain/environments";

/** Makes it an error for a user's Python to read a file of theirs that its digest does not cover. */
export const WATCH_FILES = { CROSSTRAIN_WATCH_FILES: "1" };

/** Installs what is needed, and gives the variable by which Python finds it. An interpreter of the user's is used as it is. */
export async function packageVariables(
  needs: PackageNeeds,
  environment: PythonEnvironment,
  { python = process.env.CROSSTRAIN_PYTHON, onNotice }: PythonOptions = {},
): Promise<Record<string, string>> {
  const folders = python ? [] : await packageFolders(needs, environment, onNotice);
  return folders.length > 0 ? { [PACKAGES_VARIABLE]: folders.join(delimiter) } : {};
}
