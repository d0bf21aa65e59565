/**
 * A user's file of prompts, as problem rows. `ground_truth` holds their whole row as JSON, which
 * `crosstrain_rewards.compute_mixed_score` unpacks for their reward.
 */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  hashHex,
  InputError,
  type Level,
  LEVELS,
  namesTotal,
  type ProblemRow,
  type Split,
  SPLITS,
} from "@crosstrain/core";
import {
  checkSchema,
  complainAt,
  decodeMessages,
  exactJson,
  type Fields,
  type FileRecord,
  levelOfCell,
  NamedColumns,
  readRecords,
  sha256OfFile,
  type TextOptions,
} from "@crosstrain/files";
import { z } from "zod";
import { fingerprint } from "../plan/fingerprint.ts";
import type { OwnTaskEntry } from "./requests.ts";

export interface OwnTask {
  /** `module:function`. */
  reward: string;
  /** The reward's module, where it is one file beside the study. */
  moduleFile?: string;
  /** A hash counts the rows, the reward's name and that file. */
  splits: Partial<Record<Split, { rows: ProblemRow[]; hash: string }>>;
}

const messages = z.array(z.object({ role: z.string(), content: z.string() })).min(1);

const promptSchema = z.union([z.string().min(1), messages], {
  error: "must be text, or a list of {role, content}.",
});

const PROMPT_NAMES = ["prompt", "question", "problem"];

/** Those that reach the reward, or give the level. */
const SHAPE = new NamedColumns(
  [PROMPT_NAMES],
  ["answer", "ground_truth", "reward_model.ground_truth", "data_source", "level", "extra_info.level"],
);

function isStrictJson(text: string): boolean {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** A row's prompt and level, and the whole row as JSON. */
function readRow(
  record: FileRecord,
  place: string,
): { prompt: ProblemRow["prompt"]; level: unknown; json: string } {
  const row = SHAPE.respelt(record.value);
  const key =
    PROMPT_NAMES.find((name) => (row[name] ?? "") !== "") ?? PROMPT_NAMES.find((name) => name in row);
  if (key === undefined) throw new InputError(`${place}: ${SHAPE.whyUnfit(Object.keys(row))}`);
  if (record.isTable && namesTotal(String(Object.values(row).find((filled) => filled !== ""))))
    throw new InputError(`${place}: this row is a spreadsheet's total, and no prompt. Remove it.`);
  const cell = record.isTable ? decodeMessages(row[key], `prompt at ${place}`) : row[key];
  const prompt = checkSchema(promptSchema, cell, (path, message) =>
    complainAt(place)([key, ...path], message),
  );
  // A line stays as it was written, so that Python reads its numbers exactly. Other rows gain the usual spellings.
  const isKept = record.json !== undefined && key in record.value && isStrictJson(record.json);
  const rewritten = record.json !== undefined || record.isTable ? { ...row, [key]: cell } : record.value;
  return {
    prompt: typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt,
    level: (row.extra_info as Fields | null | undefined)?.level ?? row.level,
    json: isKept ? record.json! : exactJson(rewritten),
  };
}

async function readPrompts(
  file: string,
  task: string,
  split: Split,
  encoding?: string,
): Promise<ProblemRow[]> {
  const rows: ProblemRow[] = [];
  for await (const record of readRecords(file, { shape: SHAPE, encoding })) {
    const place = `${file}:${record.line}`;
    if ("fault" in record) throw new InputError(`${place}: ${record.fault}`);
    const { prompt, level: written, json } = readRow(record, place);
    // Like the rewards' own output, a row of no known level has the empty one.
    const level = LEVELS.find((known) => known === levelOfCell(written)) ?? ("" as Level);
    rows.push({
      data_source: task,
      prompt,
      ability: "",
      reward_model: { style: "rule", ground_truth: json },
      extra_info: { id: hashHex(JSON.stringify(prompt)), split, index: rows.length, level, size: 0 },
      solution: "",
    });
  }
  if (rows.length === 0) throw new InputError(`${file} holds no rows.`);
  return rows;
}

/** Empty where the user's row has no such column. */
export function ownSolution(row: ProblemRow): string {
  const { solution } = JSON.parse(row.reward_model.ground_truth) as { solution?: unknown };
  return typeof solution === "string" || typeof solution === "number" ? String(solution) : "";
}

function noteLeaks(
  name: string,
  { train, ...heldOut }: OwnTask["splits"],
  onNotice: (message: string) => void,
): void {
  const trained = new Set(train?.rows.map(({ extra_info }) => extra_info.id));
  for (const [split, { rows }] of Object.entries(heldOut)) {
    const leaks = rows.filter(({ extra_info }) => trained.has(extra_info.id)).length;
    if (leaks > 0)
      onNotice(
        `Warning: ${leaks} of the ${rows.length} ${split} prompts of ${name} are also in its train file.`,
      );
  }
}

export async function readOwnTask(
  { name, reward, complain, encoding, ...files }: OwnTaskEntry & TextOptions,
  home: string,
  onNotice: (message: string) => void,
): Promise<OwnTask> {
  const beside = `${join(home, ...reward.split(":")[0]!.split("."))}.py`;
  const moduleFile = existsSync(beside) ? beside : undefined;
  const code = moduleFile && (await sha256OfFile(moduleFile));
  const splits: OwnTask["splits"] = {};
  for (const split of SPLITS) {
    if (files[split] === undefined) continue;
    const file = resolve(home, files[split]);
    if (!existsSync(file)) throw complain([split], `names ${file}, which does not exist.`);
    const rows = await readPrompts(file, name, split, encoding);
    splits[split] = {
      rows,
      hash: fingerprint([name, reward, code, await sha256OfFile(file), ...(encoding ? [encoding] : [])]),
    };
  }
  noteLeaks(name, splits, onNotice);
  return { reward, moduleFile, splits };
}
