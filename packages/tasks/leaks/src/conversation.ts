import type { CorpusRow, ProblemRow } from "@crosstrain/core";

/** A row as leaks are sought in it. Plain text is a lone assistant turn. */
export interface Conversation {
  /** Equal for all wordings and views of a generated or imported problem. */
  id?: string;
  turns: readonly { role: string; content: string }[];
}

export function conversationOf(row: ProblemRow | CorpusRow): Conversation {
  if ("text" in row) return { turns: [{ role: "assistant", content: row.text }] };
  return { id: row.extra_info.id, turns: [...row.prompt, { role: "assistant", content: row.solution }] };
}
