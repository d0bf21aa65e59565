import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { InputError } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import { prepareRelease, type ReleaseOptions } from "./dataset-release.ts";
import { prepareResultsRelease, type ResultsReleaseOptions } from "./results-release.ts";

export interface PublicationPreview {
  out: string;
  files: { path: string; bytes: number; sha256: string }[];
}

/** Writes exactly the files that `publishDataset` or `publishResults` would send, to an empty folder: by default a new temporary one. */
export async function previewPublication(
  options: (ReleaseOptions | ResultsReleaseOptions) & { out?: string },
): Promise<PublicationPreview> {
  if (options.out !== undefined && existsSync(options.out) && (await readdir(options.out)).length > 0) {
    throw new InputError(`${options.out} is not empty. Choose a new folder for --out.`);
  }
  const release = "results" in options ? prepareResultsRelease(options) : await prepareRelease(options);
  const out = options.out ?? (await mkdtemp(join(tmpdir(), "crosstrain-publish-")));
  for (const file of release.files) {
    const copy = join(out, file.path);
    await mkdir(dirname(copy), { recursive: true });
    await ("content" in file ? writeAtomic(copy, file.content) : copyFile(file.source, copy));
  }
  await release.checkUnchanged?.();
  return { out, files: release.files.map(({ path, bytes, sha256 }) => ({ path, bytes, sha256 })) };
}
