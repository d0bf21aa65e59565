/**
 * The advisor's evidence is the same for any task. A solution is a sequence of step labels:
 *
 *     {"task": "comp", "role": "reference", "steps": ["test_root", "multiply", "euclid", "euclid"]}
 *     {"task": "gcd", "role": "training", "steps": ["euclid", "euclid"]}
 *     {"task": "gcd", "role": "rollout", "id": "problem-7", "acc": 1}
 */
import { checkSchema, complainAt } from "@crosstrain/files";
import { z } from "zod";

/** A full solution of a target (`reference`), or what a task's training data shows (`training`). */
export interface StepsEvidence {
  task: string;
  role: "reference" | "training";
  steps: readonly string[];
}

/** One graded try by the base model. Tries of one problem share an `id`. */
export interface RolloutEvidence {
  task: string;
  role: "rollout";
  id: string | number;
  acc: number | boolean;
  /** The reward, where it is not `acc`. A group whose rewards differ carries a gradient. */
  score?: number;
}

export type EvidenceLine = StepsEvidence | RolloutEvidence;

const task = z.string().min(1);

// Other keys are ignored, so that users can keep notes of their own on a line.
const stepsSchema = z.object({
  task,
  role: z.enum(["reference", "training", "rollout"]),
  steps: z.array(z.string()),
});

const rolloutSchema = z.object({
  task,
  role: z.literal("rollout"),
  id: z.union([z.string(), z.number()], {
    error: "must name the problem that was tried. Give text or a number.",
  }),
  acc: z.literal([0, 1, false, true]),
  score: z.number().optional(),
});

export function checkEvidenceLine(value: unknown, place: string): EvidenceLine {
  const isRollout = (value as { role?: unknown } | null | undefined)?.role === "rollout";
  return isRollout
    ? checkSchema(rolloutSchema, value, complainAt(place))
    : (checkSchema(stepsSchema, value, complainAt(place)) as StepsEvidence);
}
