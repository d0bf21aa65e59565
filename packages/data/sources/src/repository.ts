/** Which files of a dataset's repository hold which split, by the rules of Hugging Face's `datasets`. */
import { posix } from "node:path";
import { InputError, messageOf, quote } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import { parse } from "yaml";
import { z } from "zod";

export interface Repository {
  /** For messages. */
  name: string;
  paths: readonly string[];
  /** The text of its README.md. */
  card?: string;
}

/** Most files decide the format. On a tie, the first of these. */
const FORMATS = ["parquet", "arrow", "jsonl|ndjson|json", "csv", "txt", "tsv"].map(
  (extensions) => new RegExp(`\\.(?:${extensions})(?:\\.[^/]*)?$`, "i"),
);
const NOT_DATA = /(?:^|\/)(?:\.|__[^/]*\/|(?:config|dataset_infos?|dataset_dict)\.json$)/;

const SHARD = /^data\/([^/]+?)-\d{5}-of-\d{5}[^/]*\.[^/]*$/;
const KEYWORDS = {
  train: "train|training",
  validation: "validation|valid|dev|val",
  test: "test|testing|eval|evaluation",
};
const GAP = "[-._ 0-9]";
const inFolder = (words: string): RegExp => new RegExp(`(?:^|/|${GAP})(?:${words})(?:${GAP}[^/]*)?/`);
const inName = (words: string): RegExp => new RegExp(`(?:^|/|${GAP})(?:${words})${GAP}[^/]*$`);

const globs = z.union([z.string(), z.array(z.string())]);
const configSchema = z.object({
  config_name: z.coerce.string(),
  default: z.boolean().optional(),
  data_dir: z.string().nullish(),
  data_files: z.union([globs, z.array(z.object({ split: z.coerce.string(), path: globs }))]).optional(),
});
type Config = z.infer<typeof configSchema>;

function configsOf({ name, card = "" }: Repository): Config[] {
  const place = `${name}/README.md`;
  let front: unknown;
  try {
    front = parse(/^\s*---\r?\n([^]*?)\r?\n---/.exec(card)?.[1] ?? "", { uniqueKeys: false });
  } catch (error) {
    throw new InputError(`${place}: its front matter is not YAML (${messageOf(error)}).`);
  }
  const schema = z.object({ configs: z.array(configSchema).nullish() });
  return checkSchema(schema, front ?? {}, complainAt(place)).configs ?? [];
}

function chooseConfig(repository: Repository, asked: string | undefined): Config {
  const listed = configsOf(repository);
  const configs = listed.length > 0 ? listed : [{ config_name: "default" }];
  const found = configs.find((config) =>
    asked === undefined
      ? configs.length === 1 || config.default || config.config_name === "default"
      : config.config_name === asked,
  );
  if (found) return found;
  const cause = asked === undefined ? "several configs" : `no config ${quote(asked)}`;
  const names = configs.map(({ config_name }) => config_name);
  throw new InputError(
    `${repository.name} has ${cause}. Give one as \`config\`: ${names.slice(0, 60).join(", ")}.`,
  );
}

const GLOB_TOKENS: Record<string, string> = {
  "**/": "(?:[^/]+/){0,32}",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
  "[!": "[^",
};

function matching(paths: readonly string[], folder: string, patterns: string | string[]): string[] {
  const found = [patterns].flat().flatMap((pattern) => {
    const source = posix
      .join(folder, pattern)
      .replace(/\*\*\/?|\[!|[*?.+^$(){}|\\]/g, (token) => GLOB_TOKENS[token] ?? `\\${token}`);
    const expression = new RegExp(`^${source}$`);
    return paths.filter((path) => expression.test(path));
  });
  return [...new Set(found)];
}

function byNames(paths: readonly string[], folder: string): [string, string[]][] {
  const inside = matching(paths, folder, "**");
  const own = (path: string): string => posix.relative(folder, path);
  const shards = new Set(inside.flatMap((path) => SHARD.exec(own(path))?.[1] ?? []));
  if (shards.size > 0)
    return [...shards].map((split) => [split, inside.filter((path) => SHARD.exec(own(path))?.[1] === split)]);
  for (const pattern of [inFolder, inName]) {
    const splits = Object.entries(KEYWORDS)
      .map(([split, words]): [string, string[]] => [
        split,
        inside.filter((path) => pattern(words).test(own(path))),
      ])
      .filter(([, files]) => files.length > 0);
    if (splits.length > 0) return splits;
  }
  return [["train", inside]];
}

function ofOneFormat(files: string[]): string[] {
  const groups = FORMATS.map((format) => files.filter((file) => format.test(file)));
  return groups.reduce((best, group) => (group.length > best.length ? group : best));
}

/** The files of each of a config's splits, under the repository's own names for them. */
export function splitsIn(repository: Repository, config?: string): Map<string, string[]> {
  const { data_dir: folder, data_files: named } = chooseConfig(repository, config);
  const paths = repository.paths
    .filter((path) => !NOT_DATA.test(path) && FORMATS.some((format) => format.test(path)))
    .sort();
  const entries = [named ?? []]
    .flat()
    .map((entry) => (typeof entry === "string" ? { split: "train", path: entry } : entry));
  const splits = new Map(named === undefined ? byNames(paths, folder || ".") : []);
  for (const { split, path } of entries)
    splits.set(split, [...(splits.get(split) ?? []), ...matching(paths, folder || ".", path)]);
  const filled = [...splits].filter(([, files]) => files.length > 0);
  if (filled.length > 0) return new Map(filled.map(([split, files]) => [split, ofOneFormat(files)]));
  throw new InputError(
    `${repository.name} has no Parquet, Arrow, JSON, CSV or text file. A loading script is never run: ` +
      "for such a dataset on the Hub, try `revision: refs/convert/parquet`.",
  );
}
