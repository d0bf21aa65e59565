import { InputError, type Split, SPLITS } from "@crosstrain/core";
import { type FileRecord, fingerprint, sha256OfFile } from "@crosstrain/files";
import { type AnswerRule, AnswerSurvey, replyAndAnswer } from "./answers.ts";
import { boundsOf, splitOfKey } from "./hold-out.ts";
import { Layout } from "./layout.ts";
import { atRow, readFiles } from "./read-files.ts";
import { type Reading, readRow } from "./read-row.ts";
import { hasOwnAnswer, levelOf, rowForReward } from "./reward-row.ts";
import { locateSource } from "./source-files.ts";
import type { FileSource } from "./source-schema.ts";
import type { Example, Source } from "./source.ts";
import { LEFT_OUT, type Survey, surveyFiles } from "./survey.ts";

export interface OpenOptions {
  name: string;
  /** The folder that paths start from. */
  home: string;
  /** The splits that are needed, or `true` for all. A held-out one that has no file is carved from train. */
  split: boolean | readonly Split[];
  /** Of the code of the source's `reward`. It counts in each split's hash. */
  rewardDigest?: string;
  onNotice?(message: string): void;
}

export interface OpenedSource extends Source {
  /** The files that were read. */
  files: string[];
  /** The splits that were taken out of train. */
  carved: Split[];
  /** The commit that a dataset on the Hub was read at. */
  revision?: string;
}

interface Part {
  files: string[];
  survey: Survey;
}

function exampleOf(record: FileRecord, reading: Reading, rule: AnswerRule, part: Part): Example {
  const { name, source } = reading;
  const row = readRow(record, reading);
  const example = { source: name, prompt: row.prompt, ...replyAndAnswer(row, rule), level: levelOf(record) };
  if (source.reward === undefined) return example;
  const isFound = !source.columns?.answer && (part.survey.isAsWritten || hasOwnAnswer(record));
  return {
    ...example,
    answer: rowForReward(record, isFound ? undefined : (example.answer ?? row.label ?? row.reply)),
  };
}

async function* examplesOf(
  part: Part,
  reading: Reading,
  rule: AnswerRule,
  keeps: (key: number) => boolean,
): AsyncGenerator<Example> {
  const { files, survey } = part;
  let index = 0;
  for await (const placed of readFiles(files, reading)) {
    const key = survey.keys[index++] ?? LEFT_OUT;
    if (key !== LEFT_OUT && keeps(key))
      yield atRow(placed, () => exampleOf(placed.record, reading, rule, part));
  }
  if (index !== survey.keys.length)
    throw new InputError(`${files.join(", ")} changed while it was in use. Run again.`);
}

async function hashOf(
  { files, survey }: Part,
  { name, source }: Reading,
  rule: AnswerRule,
  code?: string,
): Promise<string> {
  const { reward, encoding, columns, header, delimiter } = source;
  if (reward === undefined) return fingerprint([name, rule, survey.digest]);
  // A reward sees every column, so the files count whole. Stored stages have the hash of a file that is read as written.
  const written = [
    name,
    reward,
    code,
    ...(await Promise.all(files.map(sha256OfFile))),
    ...(encoding ? [encoding] : []),
  ];
  const isPlain = survey.isAsWritten && !columns && !header && !delimiter;
  return fingerprint(isPlain ? written : [...written, rule, survey.digest, columns, header, delimiter]);
}

/** Reads every row once, to check it and to choose the scorer. No row stays in memory. */
export async function openSource(source: FileSource, options: OpenOptions): Promise<OpenedSource> {
  const { name, home, split: asked, rewardDigest, onNotice = () => {} } = options;
  const { paths, revision } = await locateSource(source, { name, home, onNotice });
  const needed = asked === true ? SPLITS : asked || [];
  const carved = SPLITS.filter((split) => paths.train && needed.includes(split) && !paths[split]);
  const reading = { name, source, layout: new Layout(source) };
  const answers = new AnswerSurvey(source);
  const parts = new Map<Split, Part>();
  for (const split of SPLITS) {
    const files = paths[split];
    const withKeys = split === "train" && carved.length > 0;
    if (files)
      parts.set(split, { files, survey: await surveyFiles(files, reading, { answers, withKeys, onNotice }) });
  }
  const rule = answers.rule();
  const doubt = answers.doubt();
  if (doubt) onNotice(doubt);
  const keys = parts.get("train")?.survey.keys.filter((key) => key !== LEFT_OUT) ?? [];
  const bounds = carved.length > 0 ? boundsOf(keys, carved, name) : undefined;

  const splits: Source["splits"] = {};
  for (const split of SPLITS) {
    const part = parts.get(carved.includes(split) ? "train" : split);
    if (!part) continue;
    const isCut = bounds !== undefined && part === parts.get("train");
    const keeps = (key: number): boolean => !isCut || splitOfKey(key, bounds) === split;
    const whole = await hashOf(part, reading, rule, rewardDigest);
    const cut = { train: bounds, validation: bounds?.validationFrom, test: bounds?.testUpTo }[split];
    splits[split] = {
      rows: isCut ? keys.filter(keeps).length : part.survey.rows,
      hash: isCut ? fingerprint([whole, split, cut]) : whole,
      examples: () => examplesOf(part, reading, rule, keeps),
    };
  }
  const scorer = source.reward ?? (rule.scorer === "none" ? undefined : `answer/${rule.scorer}`);
  return { name, scorer, splits, carved, revision, files: Object.values(paths).flat() };
}
