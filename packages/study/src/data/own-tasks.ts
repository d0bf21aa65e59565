/**
 * A user's file of prompts, as problem rows. `ground_truth` holds their whole row as JSON, which
 * `crosstrain_rewards.compute_mixed_score` unpacks for their reward.
 */
import { existsSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import {
  hashHex,
  InputError,
  type Level,
  LEVELS,
  messageOf,
  type ProblemRow,
  type Split,
  SPLITS,
} from "@crosstrain/core";
import {
  checkSchema,
  complainAt,
  readLines,
  readRecordBatches,
  recordsOf,
  sha256OfFile,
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

const recordSchema = z.looseObject({
  prompt: z.union([z.string().min(1), messages], { error: "must be text, or a list of {role, content}." }),
  level: z.unknown().optional(),
  extra_info: z.looseObject({ level: z.unknown().optional() }).nullish(),
});

/** `JSON.stringify`, but with the digits of integers past 2^53, and with typed arrays as lists. */
function exactJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, exactJson).join(",")}]`;
  const members = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${exactJson(inner)}`);
  return `{${members.join(",")}}`;
}

/** Each row as JSON text. A line stays as it was written, so that Python reads its numbers exactly. */
async function* readJsonTexts(file: string): AsyncGenerator<{ place: string; json: string }> {
  if ([".parquet", ".arrow"].includes(extname(file).toLowerCase())) {
    let row = 0;
    for await (const batch of readRecordBatches(file))
      for (const record of recordsOf(batch))
        yield { place: `${file}, row ${++row}`, json: exactJson(record) };
    return;
  }
  for await (const entry of readLines(file)) {
    const place = `${file}:${entry.line}`;
    if ("fault" in entry) throw new InputError(`${place}: ${entry.fault}.`);
    if (entry.text.trim() !== "") yield { place, json: entry.text.trim() };
  }
}

function parseRecord(json: string, place: string): z.infer<typeof recordSchema> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new InputError(`${place}: not JSON (${messageOf(error)}). Give JSON Lines, or a .parquet file.`);
  }
  return checkSchema(recordSchema, value, complainAt(place));
}

async function readPrompts(file: string, task: string, split: Split): Promise<ProblemRow[]> {
  const rows: ProblemRow[] = [];
  for await (const { place, json } of readJsonTexts(file)) {
    const record = parseRecord(json, place);
    const prompt =
      typeof record.prompt === "string" ? [{ role: "user", content: record.prompt }] : record.prompt;
    // Like the rewards' own output, a row of no known level has the empty one.
    const level =
      LEVELS.find((known) => known === (record.extra_info?.level ?? record.level)) ?? ("" as Level);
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
  { name, reward, complain, ...files }: OwnTaskEntry,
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
    const rows = await readPrompts(file, name, split);
    splits[split] = { rows, hash: fingerprint([name, reward, code, await sha256OfFile(file)]) };
  }
  noteLeaks(name, splits, onNotice);
  return { reward, moduleFile, splits };
}
