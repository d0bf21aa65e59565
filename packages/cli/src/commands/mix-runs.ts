import { InputError, quote } from "@crosstrain/core";
import { foundNames } from "@crosstrain/files";
import {
  type MixGuard,
  type MixProblem,
  MixSearch,
  rankCorrelation,
  readMixes,
  readRuns,
  type RunTable,
} from "@crosstrain/mixing";
import { note, printJson } from "../terminal.ts";
import { printMixAdvice } from "./mix-text.ts";

type Named = [name: string, value: number][];

export interface RunsFlags {
  runs: string[];
  minimize?: Named;
  maximize?: Named;
  guard?: MixGuard[];
  maxShare?: Named;
  size?: Named;
  runSize?: number;
  maxEpochs?: number;
  sources?: string[];
  predict?: string;
  next: number;
  seed: number;
  encoding?: string;
  json?: boolean;
}

function problemOf({ sources, columns }: RunTable, flags: RunsFlags): MixProblem {
  const { runSize, maxEpochs, seed } = flags;
  const [caps, sizes] = [new Map(flags.maxShare), new Map(flags.size)];
  const unknown = [...caps.keys(), ...sizes.keys()].find((name) => !sources.includes(name));
  if (unknown !== undefined)
    throw new InputError(`${quote(unknown)} is not a source. ${foundNames(sources)}`);
  return {
    sources: sources.map((name) => ({
      name,
      maxShare: caps.get(name),
      fullEpochs: sizes.has(name) ? runSize! / sizes.get(name)! : undefined,
    })),
    targets: (["minimize", "maximize"] as const).flatMap((direction) =>
      (flags[direction] ?? []).flatMap(([name, weight]) =>
        columns.get(name)!.map((metric) => ({ metric, direction, weight })),
      ),
    ),
    guards: flags.guard?.flatMap((guard) =>
      columns.get(guard.metric)!.map((metric) => ({ ...guard, metric })),
    ),
    maxEpochs,
    seed,
  };
}

export async function mixFromRuns(flags: RunsFlags): Promise<void> {
  const { minimize = [], maximize = [], guard = [], sources, encoding } = flags;
  const targets = [...minimize, ...maximize].map(([name]) => name);
  if (targets.length === 0) throw new InputError("Name a column of metrics with --minimize or --maximize.");
  if ((flags.size ?? flags.runSize ?? flags.maxEpochs) && !(flags.size && flags.runSize))
    throw new InputError(
      "To count epochs, give both --run-size and a --size for each source that may repeat.",
    );
  const table = await readRuns(flags.runs, {
    metrics: [...targets, ...guard.map(({ metric }) => metric)],
    minimized: minimize.map(([name]) => name),
    sources,
    encoding,
  });
  for (const text of table.notes) note(text);
  const asked =
    flags.predict === undefined ? undefined : await readMixes(flags.predict, table, { sources, encoding });
  const problem = problemOf(table, flags);
  const search = new MixSearch(problem, table.runs);
  const next = search.next(flags.next);
  const { mix, predicted: expected, guards } = search.best();
  const leaveOneOut = search
    .leaveOneOut()
    .map(({ run, ...rest }) => ({ line: table.runs[run]!.line, ...rest }));
  const advice = {
    targets: problem.targets,
    runs: table.runs.length,
    mix,
    expected,
    guards,
    next,
    worth: search.worth(),
    rankCorrelation: rankCorrelation(
      leaveOneOut.map(({ measured }) => measured),
      leaveOneOut.map(({ predicted }) => predicted.mean),
    ),
    leaveOneOut,
    predicted: asked?.map((each) => search.predict(each)),
  };
  await (flags.json ? printJson({ ...advice, notes: table.notes }) : printMixAdvice(advice));
  if (guards.some(({ isKept }) => !isKept)) {
    note("No mix was found that keeps every guard by its confidence bound. This one comes nearest.");
    process.exitCode = 1;
  }
}
