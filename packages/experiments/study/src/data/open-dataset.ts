/** Opens a dataset folder as it is, or builds a recipe under the study's folder unless an earlier run has. */
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { GeneratedTask } from "@crosstrain/backends";
import type { Catalog } from "@crosstrain/catalog";
import { buildDataset, MANIFEST_FILE, readManifest, type Recipe } from "@crosstrain/dataset";
import { digestOf, fingerprint, readYaml, withFolderLock } from "@crosstrain/files";
import { z } from "zod";
import { atStudyKey, recipeOf } from "./generated-tasks.ts";
import { StudyDataset } from "./study-dataset.ts";

const BUILD_WAIT_SECONDS = 3600;

export interface BuildContext {
  out: string;
  catalog: Catalog;
  /** A folder that holds the files which the study or its recipe would download. */
  input?: string;
  onNotice: (message: string) => void;
}

/** The build has the last word on a recipe's keys, so a wrong one is passed over here. */
const inputFolderSchema = z.object({ inputs: z.object({ folder: z.string() }) });

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Changes with the recipe, and with any file, dataset or plug-in that the recipe names. */
async function recipeFingerprint(
  recipe: unknown,
  home: string | undefined,
  catalog: Catalog,
): Promise<string> {
  const strings = stringsIn(recipe);
  // A manifest can stand for the recipe that it holds.
  const inputs = inputFolderSchema.safeParse((recipe as { recipe?: unknown } | null)?.recipe ?? recipe).data
    ?.inputs;
  const folders = home === undefined ? [] : [home, ...(inputs ? [resolve(home, inputs.folder)] : [])];
  const named = folders
    .flatMap((folder) => strings.map((text) => resolve(folder, text)))
    .flatMap((path) => [path, join(path, MANIFEST_FILE)])
    .filter((path) => existsSync(path) && statSync(path).isFile());
  const hashes: string[] = [];
  for (const file of named) hashes.push(await digestOf(file));
  hashes.push(...catalog.pluginsFor(strings).map(({ digest }) => digest));
  // The order of a recipe's keys can decide the order of its rows, so it counts here.
  return fingerprint([JSON.stringify(recipe), hashes]);
}

async function buildOnce(
  recipe: string | Recipe,
  { id, title }: { id: string; title: string },
  { out, catalog, input, onNotice }: BuildContext,
): Promise<StudyDataset> {
  const home = join(out, "data");
  const folder = join(home, id);
  const isBuilt = (): boolean => existsSync(join(folder, MANIFEST_FILE));
  const build = async (): Promise<void> => {
    if (isBuilt()) return;
    onNotice(`Building ${title}`);
    // The study takes out the leaks itself, and records them.
    await buildDataset({ recipe, out: folder, catalog, input, keepsLeaks: true });
  };
  if (!isBuilt()) await withFolderLock(home, build, { waitSeconds: BUILD_WAIT_SECONDS });
  return new StudyDataset(folder, await readManifest(folder), true);
}

export async function openDataset(dataPath: string, context: BuildContext): Promise<StudyDataset> {
  if (statSync(dataPath).isDirectory())
    return new StudyDataset(dataPath, await readManifest(dataPath), false);
  const id = await recipeFingerprint((await readYaml(dataPath)).value, dirname(dataPath), context.catalog);
  return buildOnce(dataPath, { id, title: dataPath }, context);
}

export async function openGenerated(
  tasks: readonly GeneratedTask[],
  context: BuildContext,
): Promise<StudyDataset> {
  const recipe = recipeOf(tasks);
  const id = await recipeFingerprint(recipe, undefined, context.catalog);
  const title = `the rows of ${tasks.map(({ name }) => name).join(", ")}`;
  return buildOnce(recipe, { id, title }, context).catch((error: unknown) => {
    throw atStudyKey(error, tasks);
  });
}
