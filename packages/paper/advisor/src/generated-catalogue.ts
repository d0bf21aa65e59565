import type { Catalog } from "@crosstrain/catalog";
import {
  type CorpusSource,
  FailureError,
  InputError,
  type Level,
  LEVELS,
  quote,
  type Random,
  randomStream,
  type Task,
} from "@crosstrain/core";
import { type Catalogue, levelIn, splitName } from "./selection.ts";

export interface Generation {
  /** Problems for each name, shared between its levels. */
  count: number;
  seed: number;
  catalog: Catalog;
}

/** One bounded try, which may miss. */
type Draw = (random: Random, level: Level) => string[] | undefined;

const MAX_MISSES_IN_A_ROW = 100_000;

function drawFromTask(task: Task): Draw {
  return (random, level) => {
    const problem = task.generate(random, task.levels[level]);
    if (problem === undefined) return undefined;
    const solution = task.solve(problem, random, task.levels[level]);
    return "unsolved" in solution ? undefined : task.steps!(problem, solution.text);
  };
}

function drawFromCorpus(source: CorpusSource): Draw {
  return (random, level) => {
    const document = source.draw(random, source.levels[level]);
    return document && source.steps!(document.text);
  };
}

function* drawMany(name: string, draw: Draw, { count, seed }: Generation): Generator<string[]> {
  const stream = randomStream(seed, `advise/${name}`);
  const level = levelIn(name);
  for (let made = 0, misses = 0, index = 0; made < count; index++) {
    const steps = draw(stream(index), level ?? LEVELS[made % LEVELS.length]!);
    if (steps) {
      made++;
      misses = 0;
      yield steps;
    } else if (++misses === MAX_MISSES_IN_A_ROW) {
      throw new FailureError(
        `${quote(name)} gave no problem in ${misses} tries. Check its levels' settings.`,
      );
    }
  }
}

/** Names are a task or a corpus source, with a level or without: `omega/gcd:easy`, `sat/snippet`. */
export function generatedCatalogue(generation: Generation): Catalogue {
  const { catalog } = generation;
  return {
    select(name) {
      const [id] = splitName(name);
      const task = catalog.has(id) ? catalog.task(id) : undefined;
      const source = catalog.sources.find((known) => known.id === id);
      const draw = task ? drawFromTask(task) : source && drawFromCorpus(source);
      if (!draw) {
        const ids = new Set([...catalog.tasks, ...catalog.sources].map((known) => known.id));
        throw new InputError(
          `Unknown task ${quote(id)}. Use one of: ${[...ids].join(", ")}. ` +
            "For a config of a dataset, add --data; for tasks of your own, --plugin or --evidence.",
        );
      }
      const level = levelIn(name);
      return {
        name,
        tasks: task ? [{ id, level }] : [],
        rows: generation.count,
        read: () => ((task ?? source!).steps ? drawMany(name, draw, generation) : [null]),
      };
    },
    alternativesTo: (target) =>
      catalog.tasks.map(({ id }) => id).filter((id) => !target.tasks.some((own) => own.id === id)),
  };
}
