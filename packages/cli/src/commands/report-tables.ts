import type { StudyResults } from "@crosstrain/results";
import { print, printTable } from "../terminal.ts";

export async function printStudyTables(results: StudyResults): Promise<void> {
  const { studyTables } = await import("@crosstrain/results");
  const { tables, notes, conclusion } = studyTables(results);
  for (const { title, head, rows } of tables) {
    await print(title);
    await printTable(head, rows);
    await print("");
  }
  await print([...notes, "", ...conclusion].join("\n").trimEnd());
}
