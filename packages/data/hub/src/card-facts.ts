import type { Catalog } from "@crosstrain/catalog";
import {
  type DatasetRow,
  isFileSource,
  isUnscoredSource,
  type Manifest,
  manifestEntries,
  type ManifestConfig,
  sourcesOf,
} from "@crosstrain/dataset";
import type { CardOptions } from "./card-credit.ts";

/** All that a dataset's card is made from. */
export interface CardFacts extends CardOptions {
  manifest: Manifest;
  catalog: Catalog;
  license: string;
  /** One row of each task or corpus source that the dataset holds. */
  samples: DatasetRow[];
}

/** The distinct tasks, corpus sources, or both. */
export function idsIn({ configs }: Manifest, kind?: ManifestConfig["kind"]): string[] {
  return [
    ...new Set(sourcesOf(Object.values(configs).filter((config) => config.kind === (kind ?? config.kind)))),
  ];
}

/** The `data_source` of each kind of row that came from a file: those that a built-in scorer marks, and all. */
export function fileIdsIn(manifest: Manifest): { scored: string[]; all: string[] } {
  const ids = manifestEntries(manifest).flatMap(({ entry }) => entry.parts.map(({ source }) => source));
  const all = [...new Set(ids)].filter(isFileSource);
  return { scored: all.filter((id) => !isUnscoredSource(id)), all };
}
