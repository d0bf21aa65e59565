import { DEFAULT_CATALOG } from "@crosstrain/catalog";
import { type Conversation, conversationOf, HeldOutIndex, type Leak } from "@crosstrain/leaks";
import { type DatasetRow, isProblemRow } from "./columns.ts";
import { isFileSource } from "./file-rows.ts";
import type { ManifestEntry } from "./manifest.ts";
import { type Locate, readSplit } from "./read-rows.ts";

type Origin = "file" | "imported" | "plugin" | "builtin";

/**
 * Whose held-out problems are sought in a train row. Our own generators keep apart by id. A published benchmark keeps
 * its own train rows, and the manifest lists their overlaps.
 */
const SOUGHT: Record<Origin, Origin[]> = {
  file: ["file", "imported", "plugin", "builtin"],
  plugin: ["file", "imported", "plugin", "builtin"],
  builtin: ["file", "imported", "plugin"],
  imported: ["file"],
};

const BUILT_IN = new Set([...DEFAULT_CATALOG.tasks, ...DEFAULT_CATALOG.sources].map(({ id }) => id));

function originOf(row: DatasetRow, isImported: boolean): Origin {
  const source = isProblemRow(row) ? row.data_source : row.source;
  return isFileSource(source)
    ? "file"
    : isImported
      ? "imported"
      : BUILT_IN.has(source)
        ? "builtin"
        : "plugin";
}

/** Whether ids alone fail to keep a dataset's splits apart. `sources` are its tasks and corpus sources. */
export function mayLeak(configs: readonly { imported: boolean }[], sources: readonly string[]): boolean {
  const distinct = [...new Set(sources)];
  return (
    configs.some(({ imported }) => imported) ||
    (distinct.length > 1 && distinct.some((id) => !BUILT_IN.has(id)))
  );
}

/** The validation and test problems of a dataset's configs. */
export class HeldOut {
  /** Of imported problems, which a generator may draw for train. */
  readonly importedIds = new Set<string>();
  private readonly indexes = new Map<Origin, HeldOutIndex>();
  private readonly rowNumbers = new Map<string, number[]>();

  static async read(places: readonly ManifestEntry[], locate: Locate): Promise<HeldOut> {
    const heldOut = new HeldOut();
    const problems = new Map<Origin, Map<string, Conversation[]>>();
    for (const { name, config, split, entry } of places) {
      if (split === "train" || config.kind === "corpus") continue;
      const place = `${name}/${split}`;
      let number = 0;
      for await (const row of readSplit(config.kind, entry, locate)) {
        const origin = originOf(row, config.imported);
        const conversation = conversationOf(row);
        if (origin === "imported") heldOut.importedIds.add(conversation.id!);
        const own = problems.get(origin) ?? problems.set(origin, new Map()).get(origin)!;
        if (!own.get(place)?.push(conversation)) own.set(place, [conversation]);
        const key = `${origin} ${place}`;
        if (!heldOut.rowNumbers.get(key)?.push(number)) heldOut.rowNumbers.set(key, [number]);
        number++;
      }
    }
    for (const [origin, own] of problems) heldOut.indexes.set(origin, new HeldOutIndex(own));
    return heldOut;
  }

  /** The held-out problem that a train row matches: `evaluation` is `config/split`, and `problem` its row there. */
  find(row: DatasetRow, isImported: boolean): Leak | undefined {
    for (const origin of SOUGHT[originOf(row, isImported)]) {
      const leak = this.indexes.get(origin)?.find(conversationOf(row));
      if (leak)
        return { ...leak, problem: this.rowNumbers.get(`${origin} ${leak.evaluation}`)![leak.problem]! };
    }
    return undefined;
  }
}
