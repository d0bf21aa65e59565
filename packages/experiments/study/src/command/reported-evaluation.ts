/** An evaluation whose scores the user's own program reports: `{ reported: gsm8k, split: test }`. */
import { type DataUse, type Evaluation, harnessSchema, harnessUses } from "@crosstrain/backends";
import { checkSchema, type Complain } from "@crosstrain/files";
import { LOCATION_KEYS } from "@crosstrain/sources";
import { z } from "zod";
import type { StudyFileContent } from "../plan/study-schema.ts";
import type { Condition } from "../plan/study.ts";

export const reportedSchema = z.strictObject({
  reported: z.string().min(1),
  minimize: z.boolean().optional(),
  description: z.string().optional(),
  /** A validation and a test evaluation are of one task where they share it. */
  config: z.string().optional(),
  split: z.enum(["validation", "test"]).default("validation"),
  ...harnessSchema.shape,
});

/** The study cannot tell which of them the program measures, so it takes all that its files have as held out. */
function heldOutFiles({ tasks }: StudyFileContent): DataUse[] {
  return Object.keys(tasks)
    .filter((name) => LOCATION_KEYS.some((key) => key in tasks[name]!))
    .flatMap((config) =>
      (["validation", "test"] as const).map((split) => ({
        key: [],
        config,
        split,
        holds: "prompts" as const,
        optional: true,
        isHeldOut: true,
      })),
    );
}

export function readReported(
  name: string,
  keys: Record<string, unknown>,
  content: StudyFileContent,
  complain: Complain,
): Evaluation {
  const {
    reported,
    minimize,
    description,
    config = reported,
    split,
  } = checkSchema(reportedSchema, keys, complain);
  const options = Object.fromEntries(Object.entries(keys).filter(([key]) => key in harnessSchema.shape));
  const decoding = { temperature: 0, samples: 1, options };
  const uses = [...harnessUses(decoding), ...heldOutFiles(content)];
  return { name, description, minimize, selection: { config, split, reported }, decoding, uses, complain };
}

/** Only the user's program can measure what it trained, and it measures nothing else. */
export function checkReported(conditions: Condition[], evaluations: Evaluation[]): void {
  for (const { name, stages } of conditions) {
    const isOwn = stages[0]!.kind.engine.name === "command";
    const odd = evaluations.find(({ selection }) => (selection.reported !== undefined) !== isOwn);
    if (!odd) continue;
    throw odd.complain(
      ["reported"],
      isOwn
        ? `is missing. Your own trainer runs ${name}, so give the name under which it reports this evaluation.`
        : `is for command stages, and ${name} has a ${stages[0]!.kindName} base.`,
    );
  }
}
