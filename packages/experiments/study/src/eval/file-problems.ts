/** The rows of a user's file that `crosstrain eval` measures. */
import { counted, InputError, type ProblemRow, type Split } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import { type FileSourceInput, fileSourceSchema, nameOfFile, openSource, rowsOf } from "@crosstrain/sources";

const HELD_OUT_NAME = /(?<![a-z])(?:test|val|valid|validation|dev|eval)(?![a-z])/i;

export interface EvalProblems {
  name: string;
  rows: ProblemRow[];
  /** By `data_source`, where the user's own function scores them. */
  scorers: Map<string, string>;
  metric: "accuracy" | "loss";
}

export async function fileProblems(
  written: FileSourceInput,
  asked: { split?: Split | "all"; problems: number; metric?: "accuracy" | "loss" },
  onNotice: (message: string) => void,
): Promise<EvalProblems> {
  const source = checkSchema(fileSourceSchema, written, complainAt("eval: task"));
  const name = nameOfFile(
    source.hub ?? (source.file ?? source.test ?? source.validation ?? source.train)![0]!,
  );
  const isHeldOut = source.file ? HELD_OUT_NAME.test(name) : false;
  const { split = isHeldOut ? "all" : source.test && !source.validation ? "test" : "validation" } = asked;
  // A study trains on the rest of a lone file, so by default only the rows that it holds out are measured.
  const needed = split === "all" ? false : split === "train" ? true : [split];
  const opened = await openSource(source, { name, home: process.cwd(), split: needed, onNotice });
  const { scorer } = opened;
  const { metric = scorer ? "accuracy" : "loss" } = asked;
  if (metric === "accuracy" && !scorer)
    throw new InputError(`${name} has no answers to check. Give it a scorer, or measure its loss.`);

  const rows: ProblemRow[] = [];
  const isBuiltIn = scorer !== undefined && !scorer.includes(":");
  const ids = new Set<string>();
  for (const each of split === "all" ? (Object.keys(opened.splits) as Split[]) : [split]) {
    for await (const row of rowsOf(opened, each)) {
      if (rows.length === asked.problems) break;
      if (ids.has(row.extra_info.id) || (metric === "accuracy" && row.reward_model.style === "none"))
        continue;
      ids.add(row.extra_info.id);
      // Under its scorer's id, a rollout can be scored again by `crosstrain score`.
      rows.push(isBuiltIn ? { ...row, data_source: scorer } : row);
    }
  }
  if (rows.length === 0) throw new InputError(`${name} has no ${split} rows. Choose another --split.`);
  if (split !== "all" && opened.carved.includes(split))
    onNotice(
      `Measuring ${counted(rows.length, "row")} that a study holds out of ${name} for ${split}. --split all takes any row.`,
    );
  return { name, rows, metric, scorers: new Map(scorer && !isBuiltIn ? [[name, scorer]] : []) };
}
