/** Puts each of a study's scorers to the laws of `crosstrain check`, before anything is trained or measured with it. */
import type { ProblemRow } from "@crosstrain/core";
import type { PythonEnvironment } from "@crosstrain/environments";
import { rewardFault } from "@crosstrain/plugins";
import { rewardFaultOfRows, rewardFaultOfTask } from "@crosstrain/rewards";
import type { StudyData } from "../data/study-data.ts";
import { firstOfEach, type Use } from "../data/uses.ts";

type Fault = ReturnType<typeof rewardFaultOfRows>;

/** The laws take a sample of these, and a split may have millions. */
const ROWS_READ = 1000;

async function firstRows({ config, split }: Use, data: StudyData): Promise<ProblemRow[]> {
  const rows: ProblemRow[] = [];
  for await (const row of data.source(config)!.splits[split]!.read())
    if (rows.push(row as ProblemRow) === ROWS_READ) break;
  return rows;
}

async function faultsOf(
  use: Use,
  data: StudyData,
  python: () => Promise<PythonEnvironment>,
): Promise<Fault[]> {
  const { config, split } = use;
  const { origin, scorer } = data.source(config)!;
  if (origin === "files") {
    if (!scorer) return [];
    if (scorer.includes(":"))
      return [
        await rewardFault(scorer, await firstRows(use, data), { folder: data.home, python: await python() }),
      ];
    return [rewardFaultOfRows(data.catalog.task(scorer), await firstRows(use, data))];
  }
  if (origin === "imported") {
    const rows = await firstRows(use, data);
    return data.sources(config, split).map((id) =>
      rewardFaultOfRows(
        data.catalog.task(id),
        rows.filter(({ data_source }) => data_source === id),
      ),
    );
  }
  const levelOfTask = new Map(data.parts(config, split).map(({ source, level }) => [source, level]));
  return Array.from(levelOfTask, ([id, level]) =>
    rewardFaultOfTask(data.catalog.task(id), level!, data.recipeSettings(config)),
  );
}

/** `uses` are the splits that RL trains on or an evaluation measures. Our own tasks keep the laws by their tests. */
export async function checkRewards(
  uses: Use[],
  data: StudyData,
  { python, onNotice }: { python(): Promise<PythonEnvironment>; onNotice(message: string): void },
): Promise<void> {
  const rewardedFirst = uses.toSorted((a, b) => Number(!!b.isRewarded) - Number(!!a.isRewarded));
  for (const use of firstOfEach(rewardedFirst)) {
    if (data.source(use.config)!.origin === "ours") continue;
    for (const fault of await faultsOf(use, data, python)) {
      if (!fault) continue;
      if (use.isRewarded)
        throw use.complain(`names ${use.config}, whose reward RL cannot train on. ${fault.message}`);
      if (fault.kind === "own-solutions" || fault.kind === "scale")
        throw use.complain(`names ${use.config}, whose scorer cannot measure accuracy. ${fault.message}`);
      onNotice(`Warning: read the scores of ${use.config} with care. ${fault.message}`);
    }
  }
}
