/** Takes out of every training source whatever matches a held-out problem. */
import { join } from "node:path";
import type { Evaluation } from "@crosstrain/backends";
import type { Catalog } from "@crosstrain/catalog";
import { counted, type Split } from "@crosstrain/core";
import { type DatasetRow, idsOf, isProblemRow } from "@crosstrain/dataset";
import { fingerprint } from "@crosstrain/files";
import { type Conversation, conversationOf, HeldOutIndex, type Leak } from "@crosstrain/leaks";
import { remembered, storeRows } from "./stored-rows.ts";
import type { StudyData } from "./study-data.ts";
import type { StudySource, StudySplit } from "./study-source.ts";
import { firstOfEach, type Use } from "./uses.ts";

/** Raise it when `HeldOutIndex` comes to match other rows, so that folders are searched again. */
const MATCHER_REVISION = 1;
const MAX_EXAMPLES = 3;
const EXAMPLE_LENGTH = 200;

export interface SourceContamination {
  source: string;
  /** Before any was removed. */
  rows: number;
  removed: number;
  matches: { evaluation: string; rows: number }[];
  examples: { evaluation: string; heldOut: string; trained: string }[];
}

interface HeldOutSplit {
  name: string;
  source: StudySource;
  split: StudySplit;
}

/** Whole splits, and also those that a checkpoint is chosen on, so that a change to `problems` trains nothing again. */
function heldOutOf(evaluations: Evaluation[], uses: Use[], data: StudyData): HeldOutSplit[] {
  const found = new Map<StudySplit, HeldOutSplit>();
  const add = (name: string, config: string, splitName: Split): void => {
    const source = data.source(config);
    const split = source?.splits[splitName];
    if (source?.kind === "problems" && split && !found.has(split)) found.set(split, { name, source, split });
  };
  const seen = evaluations.filter(({ selection }) => !selection.reported);
  for (const { name, selection } of seen) add(name, selection.config, selection.split);
  for (const { config, split, isHeldOut } of uses)
    if (isHeldOut || (split !== "train" && seen.some(({ selection }) => selection.config === config)))
      add(`${config} (${split})`, config, split);
  return [...found.values()];
}

async function problemsOf({ split }: HeldOutSplit): Promise<Conversation[]> {
  const problems: Conversation[] = [];
  for await (const row of split.read()) problems.push(conversationOf(row));
  return problems;
}

function clipped({ turns }: Conversation): string {
  const text = turns.findLast(({ role }) => role === "user")?.content ?? turns[0]!.content;
  const characters = Array.from(text.slice(0, 2 * EXAMPLE_LENGTH + 2));
  return characters.length > EXAMPLE_LENGTH ? `${characters.slice(0, EXAMPLE_LENGTH).join("")}…` : text;
}

/** An evaluation is known here by its place, since its name may change and the finding is kept. */
interface Finding {
  removed: number[];
  counts: number[];
  examples: { place: number; heldOut: string; trained: string }[];
}

class Search {
  private opened?: Promise<{ problems: Conversation[][]; index: HeldOutIndex }>;

  constructor(
    readonly heldOut: HeldOutSplit[],
    private readonly catalog: Catalog,
  ) {}

  private async open(): NonNullable<Search["opened"]> {
    const problems = await Promise.all(this.heldOut.map(problemsOf));
    return {
      problems,
      index: new HeldOutIndex(problems.map((each, place) => [String(place), each] as const)),
    };
  }

  async through(train: StudySplit): Promise<Finding> {
    const { problems, index } = await (this.opened ??= this.open());
    const hasImports = this.heldOut.some(({ source }) => source.origin === "imported");
    // A corpus's documents keep to the split of their ids, which only an imported problem can lie outside.
    const byIds = (row: DatasetRow): Leak | undefined =>
      hasImports && !isProblemRow(row)
        ? idsOf(row, this.catalog)
            .map((id) => index.findId(id))
            .find(Boolean)
        : undefined;
    const finding: Finding = { removed: [], counts: problems.map(() => 0), examples: [] };
    let at = 0;
    for await (const row of train.read()) {
      const trained = conversationOf(row);
      const leak = index.find(trained) ?? byIds(row);
      if (leak) {
        const place = Number(leak.evaluation);
        finding.removed.push(at);
        finding.counts[place]!++;
        if (finding.examples.length < MAX_EXAMPLES)
          finding.examples.push({
            place,
            heldOut: clipped(problems[place]![leak.problem]!),
            trained: clipped(trained),
          });
      }
      at++;
    }
    return finding;
  }
}

async function withoutRows(source: StudySource, removed: number[], out: string): Promise<StudySource> {
  const train = source.splits.train!;
  const gone = new Set(removed);
  const kept = await storeRows(out, {
    hash: fingerprint([train.hash, removed]),
    kind: source.kind,
    async *rows() {
      let at = 0;
      for await (const row of train.read()) if (!gone.has(at++)) yield row;
    },
  });
  const lengths = { ...train.lengths, ...(source.kind === "problems" && kept.lengths) };
  return { ...source, splits: { ...source.splits, train: { ...kept, parts: train.parts, lengths } } };
}

export interface Decontaminated {
  data: StudyData;
  sources: SourceContamination[];
  /** Where a user's program measures on problems of its own: the held-out splits that could be searched for. */
  only?: string[];
  /** The held-out problems, for stages that draw fresh ones to train on. Absent where none could be drawn. */
  heldOutFile?: string;
}

export async function decontaminate(
  data: StudyData,
  { evaluations, uses }: { evaluations: Evaluation[]; uses: Use[] },
  { out, onNotice }: { out: string; onNotice(message: string): void },
): Promise<Decontaminated> {
  const search = new Search(heldOutOf(evaluations, uses, data), data.catalog);
  const { heldOut } = search;
  const heldOutHash = fingerprint([MATCHER_REVISION, heldOut.map(({ split }) => split.hash)]);
  const canMeet = (source: StudySource): boolean =>
    [source, ...heldOut.map((each) => each.source)].some(({ origin }) => origin !== "ours") ||
    heldOut.some(({ split }) => split === source.splits.train);

  const [sources, cleaned]: [SourceContamination[], StudySource[]] = [[], []];
  const trained = uses.filter(({ split }) => split === "train");
  for (const use of firstOfEach(trained)) {
    const name = use.config;
    const source = data.source(name);
    const train = source?.splits.train;
    if (!source || !train) continue;
    const { removed, counts, examples } = canMeet(source)
      ? await remembered(out, `leaks-${fingerprint([train.hash, heldOutHash])}`, () => search.through(train))
      : { removed: [], counts: [], examples: [] };
    const matches = counts.flatMap((rows, place) =>
      rows > 0 ? { evaluation: heldOut[place]!.name, rows } : [],
    );
    sources.push({
      source: name,
      rows: train.rows,
      removed: removed.length,
      matches,
      examples: examples.map(({ place, ...texts }) => ({ evaluation: heldOut[place]!.name, ...texts })),
    });
    if (removed.length === 0) continue;
    const where = matches.map(({ evaluation }) => evaluation).join(" or ");
    if (removed.length === train.rows) {
      throw use.complain(
        `names ${name}, and all ${train.rows} of its train rows match held-out problems of ${where}, such as ` +
          `${JSON.stringify(examples[0]!.trained)}. Nothing is left to train on. Leave it out, or hold out other problems.`,
      );
    }
    onNotice(
      `Left out ${removed.length} of the ${counted(train.rows, "train row")} of ${name}, which match held-out problems of ${where}.`,
    );
    cleaned.push(await withoutRows(source, removed, out));
  }

  const draws = trained.some(({ config, isRewarded }) => {
    const source = data.source(config);
    return isRewarded && source && source.origin !== "files" && canMeet(source);
  });
  const heldOutFile = draws ? join(out, "data", "rows", `held-out-${heldOutHash}.json`) : undefined;
  if (draws) {
    await remembered(out, `held-out-${heldOutHash}`, () =>
      Promise.all(heldOut.map(async (each, place) => [String(place), await problemsOf(each)])),
    );
  }
  const isBlind = evaluations.some(({ selection }) => selection.reported);
  return {
    data: data.with(cleaned),
    sources,
    heldOutFile,
    ...(isBlind && { only: heldOut.map(({ name }) => name) }),
  };
}
