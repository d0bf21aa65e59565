import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf, quote } from "@crosstrain/core";
import { checkSchema, complainAt, readText, refuseNewerFormat, withFolderLock } from "@crosstrain/files";
import {
  DATASET_FORMAT_VERSION,
  type Manifest,
  MANIFEST_FILE,
  type ManifestConfig,
  manifestSchema,
} from "./manifest.ts";
import { finishSwap, swapIsPending } from "./staging.ts";

const MAX_LENGTH = 64 * 2 ** 20;

export async function readManifest(folder: string): Promise<Manifest> {
  if (swapIsPending(folder))
    await withFolderLock(folder, async () => finishSwap(folder), { writesAlone: true });
  const file = join(folder, MANIFEST_FILE);
  if (!existsSync(file)) {
    throw new InputError(
      `${folder} is not a dataset: it has no ${MANIFEST_FILE}. Make one with \`crosstrain build\`.`,
    );
  }
  const text = await readText(file, MAX_LENGTH);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file}: cut short or not JSON (${messageOf(error)}).`);
  }
  refuseNewerFormat(value, DATASET_FORMAT_VERSION, file);
  return checkSchema(manifestSchema, value, complainAt(file));
}

/** The name may be left out when there is just one config. */
export function findConfig({ configs }: Manifest, name?: string): ManifestConfig {
  const names = Object.keys(configs);
  const chosen = name ?? (names.length === 1 ? names[0] : undefined);
  if (chosen !== undefined && names.includes(chosen)) return configs[chosen]!;
  const cause = name === undefined ? "several configs" : `no config ${quote(name)}`;
  throw new InputError(`The dataset has ${cause}. Name one of: ${names.join(", ")}.`);
}
