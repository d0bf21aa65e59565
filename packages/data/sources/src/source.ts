import { hashHex, type ProblemRow, type RowLevel, type Split } from "@crosstrain/core";

export interface Message {
  role: string;
  content: string;
}

/** One row of a file, whatever its layout. */
export interface Example {
  /** The name of its source. */
  source: string;
  /** All that comes before the last reply. Empty for plain text. */
  prompt: Message[];
  /** The assistant's last turn, or the plain text. Empty where the row has only a prompt for a user's reward. */
  reply: string;
  /** What the scorer is given: the plain answer, or for a user's reward the whole row as JSON. */
  answer?: string;
  level?: RowLevel;
}

export interface SourceSplit<Item = Example> {
  rows: number;
  /** Changes whenever the examples do. */
  hash: string;
  /** Streams them, afresh at each call. */
  examples(): AsyncIterable<Item> | Iterable<Item>;
}

export interface Source<Item = Example> {
  name: string;
  /** A task of the catalog such as `answer/number`, or a user's `module:function`. Absent where no answer can be checked. */
  scorer?: string;
  splits: Partial<Record<Split, SourceSplit<Item>>>;
}

export function idOfExample({ prompt, reply }: Pick<Example, "prompt" | "reply">): string {
  return hashHex(
    JSON.stringify(prompt.length > 0 ? prompt.map(({ role, content }) => ({ role, content })) : reply),
  );
}

/** An example in the layout that verl reads and TRL passes on. `index` is its place in the split. */
export function toRow(
  { source, prompt, reply, answer, level }: Example,
  { split, index }: { split: Split; index: number },
): ProblemRow {
  const id = idOfExample({ prompt, reply });
  return {
    data_source: source,
    prompt,
    ability: "",
    reward_model: { style: answer === undefined ? "none" : "rule", ground_truth: answer ?? "" },
    // Like the rewards' own output, a row of no known level has the empty one.
    extra_info: { id, split, index, level: level ?? ("" as RowLevel), size: 0 },
    solution: reply,
  };
}

/** Streams a split as rows. One that the source lacks has none. */
export async function* rowsOf(source: Source, split: Split): AsyncGenerator<ProblemRow> {
  let index = 0;
  for await (const example of source.splits[split]?.examples() ?? [])
    yield toRow(example, { split, index: index++ });
}
