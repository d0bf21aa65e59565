import { delimiter } from "node:path";
import {
  packageFolders,
  type PackageNeeds,
  PACKAGES_VARIABLE,
  type PythonEnvironment,
  type PythonOptions,
} from "@crosstrain/environments";

/** Installs what is needed, and gives the variable by which Python finds it. An interpreter of the user's is used as it is. */
export async function packageVariables(
  needs: PackageNeeds,
  environment: PythonEnvironment,
  { python = process.env.CROSSTRAIN_PYTHON, onNotice }: PythonOptions = {},
): Promise<Record<string, string>> {
  const folders = python ? [] : await packageFolders(needs, environment, onNotice);
  return folders.length > 0 ? { [PACKAGES_VARIABLE]: folders.join(delimiter) } : {};
}
