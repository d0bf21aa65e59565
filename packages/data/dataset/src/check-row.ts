import type { Catalog } from "@crosstrain/catalog";
import {
  type CorpusRow,
  idOf,
  InputError,
  isRowLevel,
  type ProblemRow,
  quote,
  type Split,
  splitOf,
  wholeText,
} from "@crosstrain/core";
import { idOfExample } from "@crosstrain/sources";
import { type DatasetRow, isProblemRow } from "./columns.ts";
import { isFileSource, isUnscoredSource } from "./file-rows.ts";
import { promptOf } from "./row-identity.ts";
import type { Encode } from "./encode.ts";

export type RowFaultKind = "label" | "solution" | "leak" | "row";

export class RowFault extends Error {
  readonly kind: RowFaultKind;

  constructor(kind: RowFaultKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export interface RowCheck {
  split: Split;
  /** Imported rows keep the split that their source gave them. */
  imported: boolean;
  catalog: Catalog;
  /** Leave it out where the tokens were just made from the text. */
  encode?: Encode;
}

function reading<T>(kind: RowFaultKind, what: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new RowFault(kind, `${what}: ${error.message}`) : error;
  }
}

function expectValue(
  kind: RowFaultKind,
  column: string,
  found: string | number,
  right: string | number,
): void {
  if (found !== right)
    throw new RowFault(
      kind,
      `${column} is ${quote(`${found}`, 200)} and should be ${quote(`${right}`, 200)}`,
    );
}

function checkSplit(id: string, { split, imported }: RowCheck): void {
  if (!imported && splitOf(id) !== split) {
    throw new RowFault("leak", `the problem ${id} belongs to ${splitOf(id)}, and stands in ${split}`);
  }
}

function checkProblem(row: ProblemRow, index: number, check: RowCheck): unknown {
  const { reward_model: reward, extra_info: extra } = row;
  const task = reading("row", "data_source", () => check.catalog.task(row.data_source));
  expectValue("row", "the prompt's roles", row.prompt.map(({ role }) => role).join(), "user");
  const problem = reading("row", "the prompt cannot be read", () =>
    task.recall ? task.recall(promptOf(row), reward.ground_truth) : task.parse(promptOf(row)),
  );
  const id = idOf(task, problem);
  checkSplit(id, check);
  expectValue(
    "label",
    "ground_truth",
    reward.ground_truth,
    reading("label", "the prompt has no answer", () => task.groundTruth(problem)),
  );
  const { reason, at } = task.score(reward.ground_truth, wholeText(row), { strict: true });
  if (reason !== "correct") throw new RowFault("solution", `the solution fails (${reason}) at offset ${at}`);
  expectValue("row", "id", extra.id, id);
  expectValue("row", "split", extra.split, check.split);
  expectValue("row", "index", extra.index, index);
  expectValue("row", "size", extra.size, task.size(problem));
  expectValue("row", "ability", row.ability, task.ability);
  expectValue("row", "style", reward.style, "rule");
  if (!isRowLevel(extra.level)) expectValue("row", "level", extra.level, "easy, hard or difficulty-N");
  return problem;
}

/** Its label is its owner's word, so only the rest can be checked. */
function checkFileRow(row: ProblemRow, index: number, check: RowCheck): void {
  const { reward_model: reward, extra_info: extra } = row;
  expectValue("row", "id", extra.id, idOfExample({ prompt: row.prompt, reply: wholeText(row) }));
  expectValue("row", "split", extra.split, check.split);
  expectValue("row", "index", extra.index, index);
  if (row.prompt.at(-1)?.role === "assistant")
    throw new RowFault("row", "the prompt ends with the assistant's reply");
  if (!isUnscoredSource(row.data_source) && reward.ground_truth.trim() === "")
    throw new RowFault("label", "ground_truth is empty");
}

function checkDocument(row: CorpusRow, check: RowCheck): void {
  const source = reading("row", "source", () => check.catalog.source(row.source));
  const ids = reading("solution", "the trace is broken", () => source.check(wholeText(row)));
  for (const id of ids) checkSplit(id, check);
  expectValue("row", "id", row.id, ids[0]!);
  const tokens = reading("row", "tokens", () => check.encode?.(row.text));
  if (
    tokens &&
    (tokens.length !== row.tokens.length || tokens.some((token, at) => token !== row.tokens[at]))
  ) {
    throw new RowFault("row", "tokens are not those of the text");
  }
}

/** Rechecks a row from its text alone, and throws `RowFault`. For a problem row, gives the problem. */
export function checkRow(row: DatasetRow, index: number, check: RowCheck): unknown {
  if (!isProblemRow(row)) return checkDocument(row, check);
  return (isFileSource(row.data_source) ? checkFileRow : checkProblem)(row, index, check);
}
