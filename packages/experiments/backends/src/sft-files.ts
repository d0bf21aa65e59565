/** Rows in the layouts that TRL's `SFTTrainer` reads. One file cannot hold both chats and plain text. */
import type { ProblemRow } from "@crosstrain/core";

const [CHATS, TEXTS] = ["sft.jsonl", "text.jsonl"];
export const SFT_FILES = [CHATS, TEXTS];

export const hasRounds = ({ prompt }: ProblemRow): boolean => prompt.some(({ role }) => role === "assistant");

/** With a prompt and a completion, TRL's loss falls on the completion alone, as ours does. Several rounds need `messages`. */
export function sftRecord({ prompt, solution }: ProblemRow, asMessages: boolean): object {
  if (prompt.length === 0) return { text: solution };
  const completion = [{ role: "assistant", content: solution }];
  return asMessages ? { messages: [...prompt, ...completion] } : { prompt, completion };
}

/** Lines, by the name of their file. */
export function sftFiles(rows: readonly ProblemRow[], wantsMessages: boolean): Map<string, string[]> {
  const chats = rows.filter(({ prompt, solution }) => prompt.length > 0 && solution !== "");
  const asMessages = wantsMessages || chats.some(hasRounds);
  const files = [
    [CHATS, chats],
    [TEXTS, rows.filter(({ prompt }) => prompt.length === 0)],
  ] as const;
  return new Map(
    files.flatMap(([name, own]) =>
      own.length > 0 ? [[name, own.map((row) => `${JSON.stringify(sftRecord(row, asMessages))}\n`)]] : [],
    ),
  );
}
