/** The files of rows that a user's program is handed. */
import { join } from "node:path";
import { isCut, type ProblemRow } from "@crosstrain/core";
import { type Complain, writeAtomic } from "@crosstrain/files";
import { z } from "zod";
import type { DataUse } from "../requests.ts";
import { hasRounds, sftRecord } from "../sft-files.ts";
import type { StageData } from "../stage-data.ts";
import { placeholdersIn } from "./arguments.ts";

const HELD_OUT = ["validation", "test"] as const;

/** It is stated, and never follows from a mix's rows, or conditions would differ in where their loss falls. */
export const layoutSchema = z.enum(["prompt-completion", "messages"]).default("prompt-completion");

export interface Handing {
  run: string[];
  layout: z.infer<typeof layoutSchema>;
  /** The sources whose rows `{validation}` and `{test}` hold. */
  heldOut: string[];
}

const handedSplits = (run: string[]) => HELD_OUT.filter((split) => placeholdersIn(run).includes(split));

/** A split that is not handed over counts too, since the program may read its file by itself. */
export function heldOutUses({ run, heldOut }: Handing): DataUse[] {
  return heldOut.flatMap((config) =>
    HELD_OUT.map((split) => ({
      key: ["heldOut"],
      config,
      split,
      holds: "prompts" as const,
      optional: !handedSplits(run).includes(split),
      isHeldOut: true,
    })),
  );
}

export function checkHeldOut({ run, heldOut }: Handing, complain: Complain): void {
  const [split] = handedSplits(run);
  if (split && heldOut.length === 0)
    throw complain(["run"], `has {${split}}. Name the sources of its rows under heldOut.`);
}

/** Every row counts, since each seed draws its own. */
export async function checkTrainRows(
  configs: string[],
  layout: Handing["layout"],
  data: StageData,
  complain: Complain,
): Promise<void> {
  const kinds = new Map<boolean, string>();
  for (const config of configs) {
    const rows = await data.rows(config, "train");
    const lacking = rows.filter(({ solution }) => solution.trim() === "").length;
    if (lacking > 0) {
      throw complain(
        ["train"],
        `names ${config}, and ${lacking} of its ${rows.length} train rows have no reply to learn from. Give each row one.`,
      );
    }
    if (rows.some(isCut)) {
      throw complain(
        ["train"],
        `names ${config}, which has a horizon, and your program would teach an end of reply at each cut. Remove the horizon, or use sft.`,
      );
    }
    if (layout !== "messages" && rows.some(hasRounds))
      throw complain(["layout"], `must be messages, since ${config} has chats of several rounds.`);
    for (const { prompt } of rows) kinds.set(prompt.length > 0, config);
  }
  if (kinds.size < 2) return;
  throw complain(
    ["train"],
    `mixes the chats of ${kinds.get(true)} with the plain text of ${kinds.get(false)}, and one file cannot hold both. Give both as text, or both as chats.`,
  );
}

async function writeRecords(file: string, records: object[]): Promise<string> {
  await writeAtomic(
    file,
    records.map((record) => `${JSON.stringify(record)}\n`),
  );
  return file;
}

export function writeTrainRows(folder: string, rows: ProblemRow[], { layout }: Handing): Promise<string> {
  const records = rows.map((row) => sftRecord(row, layout === "messages"));
  return writeRecords(join(folder, "train.jsonl"), records);
}

/** The path of each split that the command asks for. */
export async function writeHeldOut(
  folder: string,
  { run, layout, heldOut }: Handing,
  data: StageData,
): Promise<Partial<Record<(typeof HELD_OUT)[number], string>>> {
  const paths: [string, string][] = [];
  for (const split of handedSplits(run)) {
    const rows = await data.select(heldOut.map((config) => ({ config, split })));
    const records = rows.map((row) => ({
      ...sftRecord(row, layout === "messages"),
      id: row.extra_info.id,
      source: row.data_source,
      answer: row.reward_model.ground_truth,
    }));
    paths.push([split, await writeRecords(join(folder, `${split}.jsonl`), records)]);
  }
  return Object.fromEntries(paths);
}
