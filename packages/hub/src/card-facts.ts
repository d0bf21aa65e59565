import type { Catalog } from "@crosstrain/catalog";
import { type DatasetRow, type Manifest, type ManifestConfig, sourcesOf } from "@crosstrain/dataset";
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
