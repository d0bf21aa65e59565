import { InputError, randomStream, type Split, SPLITS } from "@crosstrain/core";
import { fingerprint } from "@crosstrain/files";
import { apportion, interleave } from "./interleave.ts";
import type { Example, Source, SourceSplit } from "./source.ts";

export interface MixturePart<Item> {
  source: Source<Item>;
  weight: number;
}

export interface MixtureOptions<Item> {
  /** How many rows each split of the mixture has. */
  rows: Partial<Record<Split, number>>;
  /** What the weights are shares of: rows, which is the default, or the size that a function gives each, such as its tokens. */
  unit?: "rows" | ((item: Item) => number);
  /** Reads each source in epochs, shuffled afresh for each, which holds it in memory. Otherwise it is streamed once, in order. */
  epochs?: { seed: number };
}

/** A source of rows that are in memory already. */
export function sourceOf<Item>(name: string, train: readonly Item[], hash = ""): Source<Item> {
  return { name, splits: { train: { rows: train.length, hash, examples: () => train } } };
}

/** Endless, and shuffled afresh for each epoch. Seeded by the source's name, so that mixtures which share a source meet its rows in the same order. */
export async function* inEpochs<Item>(
  rows: AsyncIterable<Item> | Iterable<Item>,
  seed: number,
  name: string,
): AsyncGenerator<Item> {
  const items: Item[] = [];
  for await (const item of rows) items.push(item);
  const stream = randomStream(seed, `grpo/${name}`);
  for (let epoch = 0; items.length > 0; epoch++) yield* stream(epoch).shuffle([...items]);
}

async function* once<Item>(split: SourceSplit<Item>): AsyncGenerator<Item> {
  yield* split.examples();
}

async function meanSize<Item>(split: SourceSplit<Item>, sizeOf: (item: Item) => number): Promise<number> {
  let total = 0;
  for await (const item of split.examples()) total += sizeOf(item);
  return Math.max(total, 1) / Math.max(split.rows, 1);
}

/** Sources with weights. Their rows are spread evenly, so that any batch has the proportions of the whole. */
export class Mixture<Item = Example> implements Source<Item> {
  readonly name: string;
  readonly splits: Source<Item>["splits"] = {};
  private readonly parts: readonly MixturePart<Item>[];
  private readonly options: MixtureOptions<Item>;

  constructor(name: string, parts: readonly MixturePart<Item>[], options: MixtureOptions<Item>) {
    this.name = name;
    this.parts = parts;
    this.options = options;
    for (const split of SPLITS) {
      const rows = options.rows[split];
      if (rows === undefined) continue;
      const read = parts.map(({ source, weight }) => [source.name, source.splits[split]?.hash, weight]);
      const hash = fingerprint([read, rows, String(options.unit ?? "rows"), options.epochs]);
      this.splits[split] = { rows, hash, examples: () => this.items(split) };
    }
  }

  private splitOf({ source }: MixturePart<Item>, split: Split): SourceSplit<Item> {
    const found = source.splits[split];
    if (!found)
      throw new InputError(`${this.name} needs a ${split} split of ${source.name}, which has none.`);
    return found;
  }

  /** The rows that each part gives, repeats included. */
  async counts(split: Split): Promise<number[]> {
    const { unit = "rows", rows } = this.options;
    const weights: number[] = [];
    for (const part of this.parts)
      weights.push(
        unit === "rows" ? part.weight : part.weight / (await meanSize(this.splitOf(part, split), unit)),
      );
    return apportion(rows[split] ?? 0, weights);
  }

  /** A split in its order, with the name of the source that each row came from. */
  async *turns(split: Split): AsyncGenerator<{ source: string; item: Item }> {
    const { epochs } = this.options;
    const counts = await this.counts(split);
    const streams = this.parts.map((part) => {
      const own = this.splitOf(part, split);
      return epochs ? inEpochs(own.examples(), epochs.seed, part.source.name) : once(own);
    });
    try {
      for (const turn of interleave(counts)) {
        const { source } = this.parts[turn]!;
        const next = await streams[turn]!.next();
        if (next.done) {
          throw new InputError(
            `${this.name} asks for ${counts[turn]} ${split} rows of ${source.name}, but there are ${source.splits[split]!.rows}.`,
          );
        }
        yield { source: source.name, item: next.value };
      }
    } finally {
      for (const stream of streams) await stream.return(undefined);
    }
  }

  private async *items(split: Split): AsyncGenerator<Item> {
    for await (const { item } of this.turns(split)) yield item;
  }
}
