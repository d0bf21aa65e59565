/** The default catalog, as plain lists and look-ups. */
import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import type { CorpusSource, Task } from "@crosstrain/core";

export const TASKS: readonly Task[] = DEFAULT_CATALOG.tasks;

export const CORPUS_SOURCES: readonly CorpusSource[] = DEFAULT_CATALOG.sources;

export const REASON_MEANINGS: Readonly<Record<string, string>> = DEFAULT_CATALOG.reasons;

/** One of the caller's own tasks, or else one of the catalog's. */
export function findTask<Own extends { id: string } = Task>(
  id: string,
  own: readonly Own[] = [],
  catalog: Catalog = DEFAULT_CATALOG,
): Own | Task {
  return own.find((task) => task.id === id) ?? catalog.task(id, own);
}

export function findCorpusSource(id: string): CorpusSource {
  return DEFAULT_CATALOG.source(id);
}
