import type { Catalog } from "@crosstrain/catalog";
import { idOf, InputError, type Split, type Task } from "@crosstrain/core";
import { type ImportOptions, readProblems, type ReadProblemsOptions } from "@crosstrain/importers";
import { type Manifest, manifestEntries } from "./manifest.ts";
import { sightings } from "./overlaps.ts";
import type { Locate } from "./read-rows.ts";

export interface BenchmarkFiles {
  files: readonly string[];
  /** The task that reads the files. By default it is the one that can. */
  task?: string;
  options?: ImportOptions;
}

export interface BenchmarkMatch {
  line: number;
  id: string;
  /** The first row of each training split that poses the problem or gives it away. */
  seenIn: { config: string; split: Split; row: number }[];
}

export interface BenchmarkOverlap {
  file: string;
  task: string;
  problems: number;
  matches: BenchmarkMatch[];
}

type Benchmark = { file: string; task: Task; problems: BenchmarkMatch[] };

async function readBenchmark(task: Task, file: string, options: ReadProblemsOptions): Promise<Benchmark> {
  const problems: BenchmarkMatch[] = [];
  for await (const { line, problem } of readProblems(task, file, options))
    problems.push({ line, id: idOf(task, problem), seenIn: [] });
  return { file, task, problems };
}

async function readWithAnyTask(
  tasks: readonly Task[],
  file: string,
  options: ReadProblemsOptions,
): Promise<Benchmark> {
  const readings = new Map<string, Benchmark>();
  const causes = new Set<string>();
  for (const task of tasks) {
    if (readings.has(task.problemKind)) continue;
    try {
      const benchmark = await readBenchmark(task, file, options);
      if (benchmark.problems.length > 0) readings.set(task.problemKind, benchmark);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      causes.add(error.message);
    }
  }
  const [only, other] = readings.values();
  if (only && !other) return only;
  if (only)
    throw new InputError(`${file} reads as both ${only.task.id} and ${other!.task.id}. Choose with --task.`);
  if (causes.size === 1) throw new InputError([...causes][0]);
  throw new InputError(`${file}: no task can read problems from it. Name one with --task to see why.`);
}

/** Which of a benchmark's problems stand in a dataset's training splits, corpora included. */
export async function findBenchmarkOverlaps(
  manifest: Manifest,
  locate: Locate,
  { files, task, options }: BenchmarkFiles,
  catalog: Catalog,
): Promise<BenchmarkOverlap[]> {
  const benchmarks: Benchmark[] = [];
  const reading = { ...options, catalog };
  // A task that takes any question and answer on trust would read every file, so it reads only where it is named.
  const readers = catalog.tasks.filter(({ recall }) => !recall);
  for (const file of files) {
    benchmarks.push(
      await (task
        ? readBenchmark(catalog.task(task), file, reading)
        : readWithAnyTask(readers, file, reading)),
    );
  }
  const seenIn = new Map<string, BenchmarkMatch["seenIn"]>();
  for (const problem of benchmarks.flatMap(({ problems }) => problems)) {
    problem.seenIn = seenIn.get(problem.id) ?? problem.seenIn;
    seenIn.set(problem.id, problem.seenIn);
  }
  const training = manifestEntries(manifest).filter(({ split }) => split === "train");
  for await (const { place, row, id } of sightings(training, locate, catalog)) {
    const places = seenIn.get(id);
    if (places && places.at(-1)?.config !== place.name)
      places.push({ config: place.name, split: place.split, row });
  }
  return benchmarks.map(({ file, task: { id }, problems }) => ({
    file,
    task: id,
    problems: problems.length,
    matches: problems.filter((problem) => problem.seenIn.length > 0),
  }));
}
