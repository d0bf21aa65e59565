/** `export.json`: what an export holds, so that its folder alone can become a report. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@crosstrain/core";
import { checkSchema, complainAt, refuseNewerFormat } from "@crosstrain/files";
import { studyResultsSchema } from "@crosstrain/results";
import { outlineSchema } from "@crosstrain/study";
import { z } from "zod";

export const PLAN_FILE = "export.json";
export const PLAN_VERSION = 1;

const planSchema = z.object({
  format: z.literal("crosstrain-verl-export"),
  formatVersion: z.literal(PLAN_VERSION),
  seeds: z.array(z.int().min(0)),
  /** For each of the outline's stages. `folder` is within each seed's folder. A base has none. */
  stages: z.array(
    z.object({
      id: z.string(),
      folder: z
        .string()
        .regex(/^[\p{L}\p{N}_-]+$/u)
        .optional(),
      compute: studyResultsSchema.shape.stages.element.shape.compute,
      settings: z.record(z.string(), z.unknown()),
    }),
  ),
  outline: outlineSchema,
});

export type VerlPlan = z.infer<typeof planSchema>;

export async function readPlan(folder: string): Promise<VerlPlan> {
  const file = join(folder, PLAN_FILE);
  let value: unknown;
  try {
    value = JSON.parse(await readFile(file, "utf8"));
  } catch (error) {
    throw new InputError(`${file} cannot be read (${messageOf(error)}). Export the study again.`);
  }
  refuseNewerFormat(value, PLAN_VERSION, file);
  return checkSchema(planSchema, value, complainAt(file));
}
