/** A first pass over a split's files, so that any fault shows before anything is trained. */
import { createHash } from "node:crypto";
import { InputError, quote } from "@crosstrain/core";
import type { AnswerSurvey } from "./answers.ts";
import { duplicateKey } from "./hold-out.ts";
import { atRow, readFiles } from "./read-files.ts";
import { type Reading, type ReadRow, readRow } from "./read-row.ts";
import { isAsWritten, levelOf } from "./reward-row.ts";
import { UnreadColumns } from "./unread-columns.ts";

export const LEFT_OUT = -1;

export interface Survey {
  rows: number;
  /** Of all that was read. */
  digest: string;
  /** For each record, `LEFT_OUT`, or else its `duplicateKey` where those were asked for. */
  keys: number[];
  isAsWritten: boolean;
}

/** A user's reward needs only a prompt. */
function isUsable({ prompt, reply, label }: ReadRow, { source }: Reading): boolean {
  return /\S/.test(reply) || label !== undefined || (source.reward !== undefined && prompt.length > 0);
}

export async function surveyFiles(
  files: readonly string[],
  reading: Reading,
  {
    answers,
    withKeys,
    onNotice,
  }: { answers: AnswerSurvey; withKeys: boolean; onNotice(message: string): void },
): Promise<Survey> {
  const hasReward = reading.source.reward !== undefined;
  const hash = createHash("sha256");
  const unread = new UnreadColumns();
  const survey = { rows: 0, keys: [] as number[], isAsWritten: hasReward };
  const empty = { rows: 0, first: "" };
  for await (const placed of readFiles(files, reading)) {
    const { file, record } = placed;
    const row = atRow(placed, () => readRow(record, reading));
    const place = (): string => `${file}:${record.line}`;
    unread.add(row, place);
    if (!isUsable(row, reading)) {
      survey.keys.push(LEFT_OUT);
      // Blank lines part the documents of a text.
      if (row.prompt.length > 0 && empty.rows++ === 0) empty.first = place();
      continue;
    }
    survey.rows++;
    survey.isAsWritten &&= isAsWritten(record, row);
    survey.keys.push(withKeys ? duplicateKey(row) : 0);
    atRow(placed, () => answers.add(row, place));
    hash.update(JSON.stringify([row.prompt, row.reply, row.label, levelOf(record)]));
  }

  const found = unread.found();
  const names = found.map(([name]) => name);
  const shown = names.slice(0, 8).map((name) => quote(name));
  if (empty.rows > survey.rows) {
    throw new InputError(
      `${empty.first}: this row has no reply and no answer, like ${empty.rows - 1} more. Name the column with ` +
        `\`columns: { reply: NAME }\`${names.length > 0 ? `, perhaps ${shown.join(" or ")}` : ""}, or give a \`reward\` to score prompts alone.`,
    );
  }
  if (survey.rows === 0) throw new InputError(`${files.join(", ")} holds no rows.`);
  if (names.length > 0) {
    const [, place] = found[0]!;
    const message =
      `${place}: the model would not see the column(s) ${shown.join(", ")}. If they belong to the question, put them in ` +
      `a \`prompt\` template. If not, say \`ignore: ${JSON.stringify(names)}\`.`;
    // A reward is handed every column, and its own are just such ones.
    if (!hasReward) throw new InputError(message);
    onNotice(message);
  }
  if (empty.rows > 0)
    onNotice(`${empty.first}: this row has no reply. It is left out, with ${empty.rows - 1} more like it.`);
  return { ...survey, digest: hash.digest("hex") };
}
