import { openFileTask, storeSource } from "./file-source.ts";
import { FILLER, fillerSource } from "./filler.ts";
import { type BuildContext, openDataset, openGenerated } from "./open-dataset.ts";
import { type DataSources, StudyData } from "./study-data.ts";
import type { StudySource } from "./study-source.ts";
import type { Use } from "./uses.ts";

/** Reads the files, and builds what an earlier run has not. */
export async function openData(
  { home, dataPath, tasks, generated }: DataSources,
  uses: Use[],
  context: BuildContext,
): Promise<StudyData> {
  const sources: StudySource[] = [];
  for (const task of tasks) sources.push(await openFileTask(task, { ...context, home }));
  const datasets = dataPath === undefined ? [] : [await openDataset(dataPath, context)];
  const configs = datasets[0]?.manifest.configs ?? {};
  const clash =
    tasks.find(({ name }) => Object.hasOwn(configs, name)) ??
    generated.find(({ name }) => datasets[0]?.has(name));
  if (clash) throw clash.complain([], "is also a config of the dataset. Give the task another name.");
  if (generated.length > 0) datasets.push(await openGenerated(generated, context));
  const built = uses.filter(({ config }) => !tasks.some(({ name }) => name === config));
  for (const dataset of datasets) await dataset.checkFiles(built);
  const data = new StudyData(home, sources, datasets, context.catalog);
  const needsFiller = uses.some(({ config }) => config === FILLER) && !data.has(FILLER);
  return needsFiller ? data.with([await storeSource(fillerSource, false, context)]) : data;
}
