import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { SPLITS } from "@crosstrain/core";
import { z } from "zod";

export const SCORERS = ["exact", "number", "choice", "math", "none"] as const;
export type ScorerName = (typeof SCORERS)[number];

const text = z.string().min(1);
const texts = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(text).min(1));

/** Where named files are found. A recipe's `inputs` has the same keys. */
export const fileOriginSchema = z.strictObject({
  folder: z.string().optional(),
  url: z.url({ protocol: /^https?$/, error: "is not a web address. Begin it with https://." }).optional(),
  sha256: z
    .record(
      z.string(),
      z.string().regex(/^[0-9a-f]{64}$/, "is not a SHA-256. Give 64 lower-case hexadecimal digits."),
    )
    .optional(),
});

const count = z.int().min(1);

export const horizonSchema = z.union(
  [
    count.transform((steps) => ({ steps })),
    z.strictObject({ steps: count }),
    z.strictObject({ through: z.string().regex(/\S/) }),
    z.strictObject({ tokens: count }),
  ],
  { error: "is no horizon. Give one of { steps: 3 }, { tokens: 64 } or { through: TEXT }." },
);

/** Any of a source's keys, as several sources may share them. */
export const sourceKeysSchema = z.strictObject({
  file: texts.optional(),
  train: texts.optional(),
  validation: texts.optional(),
  test: texts.optional(),
  ...fileOriginSchema.shape,
  hub: z
    .string()
    .regex(/^\w[\w.-]*\/\w[\w.-]*$/, "is no dataset's id. Give owner/name, such as openai/gsm8k.")
    .optional(),
  config: text.optional(),
  split: z
    .union([text, z.partialRecord(z.enum(SPLITS), text)], {
      error: "must name one of the dataset's splits, or one for each of train, validation and test.",
    })
    .optional(),
  revision: text.optional(),
  encoding: text.optional(),
  delimiter: z
    .string()
    .transform((value) => (value === "tab" || value === "\\t" ? "\t" : value))
    .pipe(z.string().regex(/^[^"\n\r\\\]^]$/, "must be one character, or `tab`."))
    .optional(),
  header: z.array(text).min(1).optional(),
  columns: z
    .strictObject({
      messages: text.optional(),
      system: text.optional(),
      prompt: texts.optional(),
      choices: texts.optional(),
      reply: text.optional(),
      answer: text.optional(),
      text: text.optional(),
    })
    .optional(),
  prompt: text.optional(),
  ignore: texts.optional(),
  horizon: horizonSchema.optional(),
  scorer: z.enum(SCORERS).optional(),
  reward: z
    .string()
    .regex(
      /^[\p{L}_][\p{L}\p{N}_.]*:[\p{L}_][\p{L}\p{N}_]*$/u,
      "must be module:function, such as my_rewards:compute_score.",
    )
    .optional(),
});

export type FileSource = z.output<typeof sourceKeysSchema>;

/** The keys that say where the rows are. An entry with one of them is a source read from files. */
export const LOCATION_KEYS = ["file", ...SPLITS, "hub"] as const;

/** A path, or keys. */
export const fileSourceSchema = z.preprocess(
  (value) => (typeof value === "string" ? { file: value } : value),
  sourceKeysSchema.superRefine((source, context) => {
    const refuse = (path: string[], message: string): void =>
      context.addIssue({ code: "custom", path, message });
    const [first, ...others] = LOCATION_KEYS.filter((key) => source[key] !== undefined);
    const rival = others.find((key) => first === "file" || key === "hub");
    const stray = (["config", "split", "revision"] as const).find((key) => source[key] !== undefined);
    if (first === undefined)
      refuse([], "names no rows. Give `file`, or `train`, `validation` and `test`, or `hub`.");
    else if (rival) refuse([rival], `cannot stand beside \`${first}\`. Remove one.`);
    else if (stray && first !== "hub")
      refuse([stray], "belongs to a dataset on the Hub. Add `hub`, or remove it.");
    if (source.prompt !== undefined && source.columns?.prompt)
      refuse(["prompt"], "cannot stand beside `columns.prompt`. Remove one.");
  }),
);

export type FileSourceInput = string | z.input<typeof sourceKeysSchema>;

const DATA_EXTENSION = /\.(?:jsonl?|ndjson|[ct]sv|txt|parquet|arrow|feather|xlsx?)(?:\.gz)?$/i;

/** Whether a bare name is a file's, and not a task's id such as `omega/gcd`. Without `home`, only its form counts. */
export function namesFile(name: string, home?: string): boolean {
  if (DATA_EXTENSION.test(name) || /^(?:https?:\/\/|\.{0,2}\/)|\/$/.test(name)) return true;
  return home !== undefined && statSync(resolve(home, name), { throwIfNoEntry: false })?.isFile() === true;
}

/** What a source that is only a path is called: `data/mine.jsonl` is `mine`. */
export function nameOfFile(path: string): string {
  return basename(path.replace(/\?.*$/, "")).replace(DATA_EXTENSION, "");
}
