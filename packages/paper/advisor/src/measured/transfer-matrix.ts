/** Effects that real studies measured, beside what the advisor said of each pair. */
import { readFileSync } from "node:fs";
import { checkSchema, complainAt, productPath, refuseNewerFormat } from "@crosstrain/files";
import { z } from "zod";
import { adviceVerdictSchema } from "../advice.ts";
import { predictedStudySchema, rangedSchema } from "./probe-advice.ts";

export const TRANSFER_MATRIX_VERSION = 1;
export const TRANSFER_MATRIX_FILE = "datasets/results/transfer-matrix.json";

const pairSchema = z.object({
  target: z.string(),
  candidate: z.string(),
  /** The accuracy of the target alone, on its test problems. */
  alone: z.number(),
  /** The mix minus the target alone, with its 95% interval. */
  effect: rangedSchema.extend({ bySeed: z.array(z.number()).min(2) }),
  /** What the advisor says from step labels. */
  labelVerdict: adviceVerdictSchema,
});

export const transferMatrixSchema = z.object({
  format: z.literal("crosstrain-transfer-matrix"),
  formatVersion: z.literal(TRANSFER_MATRIX_VERSION),
  /** `model` is in words, with its size. */
  study: predictedStudySchema.pick({ model: true, steps: true, share: true }),
  pairs: z.array(pairSchema).min(1),
});

export type TransferMatrix = z.infer<typeof transferMatrixSchema>;
export type MeasuredPair = z.infer<typeof pairSchema>;

export function parseTransferMatrix(value: unknown, place = "matrix"): TransferMatrix {
  refuseNewerFormat(value, TRANSFER_MATRIX_VERSION, place);
  return checkSchema(transferMatrixSchema, value, complainAt(place));
}

export function shippedMatrix(): TransferMatrix {
  const file = productPath(TRANSFER_MATRIX_FILE);
  return parseTransferMatrix(JSON.parse(readFileSync(file, "utf8")), file);
}

export function isClear({ effect }: MeasuredPair): boolean {
  return effect.low > 0 || effect.high < 0;
}
