/** Effects that real studies measured, beside what each predictor saw beforehand. */
import { readFileSync } from "node:fs";
import { checkSchema, complainAt, productPath, refuseNewerFormat } from "@crosstrain/files";
import { z } from "zod";
import { ADVICE_VERDICTS } from "../advice.ts";
import { predictedStudySchema, probeReadingSchema, rangedSchema } from "./probe-advice.ts";

export const TRANSFER_MATRIX_VERSION = 1;
export const TRANSFER_MATRIX_FILE = "datasets/results/transfer-matrix.json";

const pairSchema = z.object({
  target: z.string(),
  candidate: z.string(),
  /** Whether its target was kept out of the probe's design and calibration. */
  heldOut: z.boolean(),
  /** The accuracy of the target alone, on its test problems. */
  alone: z.number(),
  /** The mix minus the target alone, with its 95% interval. */
  effect: rangedSchema.extend({ bySeed: z.array(z.number()).min(2) }),
  reading: probeReadingSchema,
  /** The share of the target's runs of three words or signs that the candidate's rows also hold. */
  overlap: z.number(),
  /** What the advisor says from step labels. */
  labelVerdict: z.enum(ADVICE_VERDICTS),
});

export const transferMatrixSchema = z.object({
  format: z.literal("crosstrain-transfer-matrix"),
  formatVersion: z.literal(TRANSFER_MATRIX_VERSION),
  /** `model` is in words, with its size. */
  study: predictedStudySchema,
  pairs: z
    .array(pairSchema)
    .refine(
      (pairs) => [true, false].every((half) => pairs.filter(({ heldOut }) => heldOut === half).length >= 3),
      "needs at least three pairs that are held out, and three that are not.",
    ),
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
