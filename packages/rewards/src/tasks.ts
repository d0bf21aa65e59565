import { asynchowTasks } from "@crosstrain/asynchow";
import { type CorpusSource, InputError, quote, type Task } from "@crosstrain/core";
import { countdownSources, countdownTasks } from "@crosstrain/countdown";
import { omegaTasks } from "@crosstrain/omega";
import { satSources, satTasks } from "@crosstrain/sat";

export const TASKS: readonly Task[] = [...countdownTasks, ...satTasks, ...omegaTasks, ...asynchowTasks];

export const CORPUS_SOURCES: readonly CorpusSource[] = [...countdownSources, ...satSources];

function find<T extends { id: string }>(noun: string, id: string, known: readonly T[]): T {
  const found = known.find((item) => item.id === id);
  if (found) return found;
  throw new InputError(
    `Unknown ${noun} ${quote(String(id))}. Use one of: ${known.map((item) => item.id).join(", ")}.`,
  );
}

/** One of the caller's own tasks, or else one of ours. */
export function findTask<Own extends { id: string } = Task>(
  id: string,
  own: readonly Own[] = [],
): Own | Task {
  return find<Own | Task>("task", id, own.length === 0 ? TASKS : [...own, ...TASKS]);
}

export function findCorpusSource(id: string): CorpusSource {
  return find("corpus source", id, CORPUS_SOURCES);
}
