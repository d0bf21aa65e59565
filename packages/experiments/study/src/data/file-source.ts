/** The user's files, or a dataset on the Hub, as a source of a study. */
import { resolve } from "node:path";
import {
  counted,
  cutProblem,
  type Horizon,
  idleHorizon,
  isCut,
  type ProblemRow,
  type Split,
  SPLITS,
} from "@crosstrain/core";
import { type Complain, fingerprint, sha256OfFile } from "@crosstrain/files";
import { rewardFiles } from "@crosstrain/plugins";
import { type FileSource, openSource, rowsOf, type Source } from "@crosstrain/sources";
import { remembered, storeRows } from "./stored-rows.ts";
import type { StudySource, StudySplit } from "./study-source.ts";

export interface FileTask {
  name: string;
  source: FileSource;
  /** Those that the study cannot do without. A held-out one that has no file is taken from the train rows. */
  needed: Split[];
  /** RL trains on it, so each train row needs an answer. */
  isRewarded: boolean;
  complain: Complain;
}

export interface FileContext {
  /** The study file's folder. */
  home: string;
  out: string;
  /** A folder that holds the files which the study would download. */
  input?: string;
  onNotice(message: string): void;
}

const hasAnswer = ({ reward_model }: ProblemRow): boolean => reward_model.style !== "none";

/** Without `isRewarded`, SFT still learns from a worked solution whose answer could not be found. */
export async function storeSource(
  source: Source,
  isRewarded: boolean,
  { out, onNotice }: Pick<FileContext, "out" | "onNotice">,
): Promise<StudySource> {
  const { name, scorer } = source;
  const splits: StudySource["splits"] = {};
  for (const split of SPLITS) {
    const { hash } = source.splits[split] ?? {};
    if (hash === undefined) continue;
    const all = await storeRows(out, {
      hash: fingerprint([hash, split]),
      kind: "problems",
      rows: () => rowsOf(source, split),
    });
    splits[split] = { ...all, hash };
    if (!scorer || (split === "train" && !isRewarded)) continue;
    const read = (): AsyncIterable<ProblemRow> => all.read() as AsyncIterable<ProblemRow>;
    const lacking = await remembered(out, `${all.hash}-unanswered`, async () => {
      let count = 0;
      for await (const row of read()) count += Number(!hasAnswer(row));
      return count;
    });
    if (lacking === 0) continue;
    onNotice(`Left out ${counted(lacking, `${split} row`)} of ${name}, in which no answer was found.`);
    splits[split] = await storeRows(out, {
      hash: fingerprint([all.hash, "answered"]),
      kind: "problems",
      async *rows() {
        for await (const row of read()) if (hasAnswer(row)) yield row;
      },
    });
  }
  return { name, kind: "problems", origin: "files", scorer, splits };
}

function cutSplit(whole: StudySplit, horizon: Horizon, out: string, complain: Complain): Promise<StudySplit> {
  return storeRows(out, {
    hash: fingerprint([whole.hash, horizon]),
    kind: "problems",
    async *rows() {
      let fault = idleHorizon(horizon);
      for await (const row of whole.read()) {
        const cut = cutProblem(row as ProblemRow, horizon);
        if (isCut(cut)) fault = undefined;
        yield cut;
      }
      if (fault) throw complain(["horizon"], fault);
    },
  });
}

export async function openFileTask(
  { name, source, needed, isRewarded, complain }: FileTask,
  context: FileContext,
): Promise<StudySource> {
  const { home, input, onNotice } = context;
  const code = source.reward ? rewardFiles(source.reward, home) : [];
  const rewardDigest = (await Promise.all(code.map(sha256OfFile))).join() || undefined;
  const located = input && source.url ? { ...source, folder: resolve(input) } : source;
  const opened = await openSource(located, { name, home, split: needed, rewardDigest, onNotice });
  const stored = await storeSource(opened, isRewarded, context);
  const { splits } = stored;
  if (source.horizon && splits.train)
    splits.train = await cutSplit(splits.train, source.horizon, context.out, complain);
  return { ...stored, rewardFiles: code };
}
