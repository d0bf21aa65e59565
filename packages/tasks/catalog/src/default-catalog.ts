import { asynchow } from "@crosstrain/asynchow";
import type { Task } from "@crosstrain/core";
import { countdown } from "@crosstrain/countdown";
import { omega } from "@crosstrain/omega";
import { sat } from "@crosstrain/sat";
import { SEARCH_FAMILIES } from "@crosstrain/searches";
import { yGraph } from "@crosstrain/y-graph";
import { answerProvider } from "./answer-tasks.ts";
import { Catalog } from "./catalog.ts";

/** The families that ship. */
export const DEFAULT_CATALOG = new Catalog({
  entries: [countdown, sat, omega, asynchow, yGraph, ...SEARCH_FAMILIES].map((family) => ({ family })),
  providers: [answerProvider()],
  description: { plugins: [], requirements: [] },
});

export interface CatalogOptions {
  /** From `loadCatalog`. Default: the families that ship. */
  catalog?: Catalog;
  /** Tasks of your own, as objects. One that shares an id with the catalog's replaces it. */
  tasks?: readonly Task[];
}

export function catalogOf({ catalog = DEFAULT_CATALOG, tasks = [] }: CatalogOptions): Catalog {
  return catalog.withTasks(tasks);
}
