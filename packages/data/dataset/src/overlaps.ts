import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { hashHex, SPLITS, wholeText } from "@crosstrain/core";
import { type DatasetRow, isProblemRow } from "./columns.ts";
import {
  addCase,
  type Manifest,
  type ManifestEntry,
  manifestEntries,
  type ManifestSplit,
} from "./manifest.ts";
import { type Locate, readSplit } from "./read-rows.ts";
import { promptOf } from "./row-identity.ts";

type Overlap = ManifestSplit["overlaps"]["first"][number];

/** Every problem that a row poses or gives away. */
export function idsOf(row: DatasetRow, catalog: Catalog): readonly string[] {
  return isProblemRow(row) ? [row.extra_info.id] : catalog.source(row.source).check(wholeText(row));
}

interface Sighting {
  place: ManifestEntry;
  row: number;
  id: string;
  content: DatasetRow;
}

export async function* sightings(
  places: ManifestEntry[],
  locate: Locate,
  catalog: Catalog = DEFAULT_CATALOG,
): AsyncGenerator<Sighting> {
  for (const place of places) {
    let row = 0;
    for await (const content of readSplit(place.config.kind, place.entry, locate)) {
      for (const id of idsOf(content, catalog)) yield { place, row, id, content };
      row++;
    }
  }
}

const wordingOf = (row: DatasetRow): string => hashHex(isProblemRow(row) ? promptOf(row) : row.text);
const rankOf = ({ split }: ManifestEntry): number => SPLITS.indexOf(split);

type HeldOut = Omit<Sighting, "content"> & { wording: string; overlap?: Overlap };

/**
 * For each split, the rows whose problem also stands in an earlier split of any config. Generated rows take
 * their split from their id, so only a dataset with imported rows is searched.
 */
export async function findOverlaps(
  manifest: Pick<Manifest, "configs">,
  locate: Locate,
  catalog: Catalog,
): Promise<Map<ManifestSplit, ManifestSplit["overlaps"]>> {
  const places = manifestEntries(manifest);
  const found = new Map(
    places.map(({ entry }) => [entry, { count: 0, first: [] as Overlap[], samePrompt: 0 }]),
  );
  if (!places.some(({ config }) => config.imported)) return found;
  const ranks = places.map(rankOf);

  const heldOut: HeldOut[] = [];
  const byId = new Map<string, HeldOut[]>();
  for await (const { content, ...sighting } of sightings(
    places.filter((place) => rankOf(place) > Math.min(...ranks)),
    locate,
    catalog,
  )) {
    const held = { ...sighting, wording: wordingOf(content) };
    heldOut.push(held);
    if (!byId.get(held.id)?.push(held)) byId.set(held.id, [held]);
  }

  for await (const { place, row, id, content } of sightings(
    places.filter((one) => rankOf(one) < Math.max(...ranks)),
    locate,
    catalog,
  )) {
    for (const held of byId.get(id) ?? []) {
      if (rankOf(held.place) <= rankOf(place) || held.overlap?.samePrompt) continue;
      const samePrompt = held.wording === wordingOf(content);
      if (held.overlap && !samePrompt) continue;
      held.overlap = {
        row: held.row,
        id,
        samePrompt,
        other: { config: place.name, split: place.split, row },
      };
    }
  }

  for (const { place, overlap } of heldOut) {
    if (!overlap) continue;
    const overlaps = found.get(place.entry)!;
    addCase(overlaps, overlap);
    overlaps.samePrompt += Number(overlap.samePrompt);
  }
  return found;
}
