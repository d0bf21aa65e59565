import { InputError, quote } from "./errors.ts";

export interface GroundTruthFormat<Truth> {
  taskId: string;
  /** A valid ground truth, shown in the error. */
  example: string;
  /** Checks a parsed JSON object. Returns what the verifier needs, or the cause of the fault as a string. */
  read(json: Readonly<Record<string, unknown>>): Truth | string;
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const json: unknown = JSON.parse(text);
    const isObject = typeof json === "object" && json !== null && !Array.isArray(json);
    return isObject ? (json as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Makes a reader of JSON ground truths that throws `InputError` for a bad one. The rollouts of a group share
 * their ground truth, so it keeps its last result: never change what it returns.
 */
export function groundTruthReader<Truth extends object>({
  taskId,
  example,
  read,
}: GroundTruthFormat<Truth>): (groundTruth: string) => Truth {
  let lastText: string | undefined;
  let lastTruth: Truth | undefined;
  return (groundTruth) => {
    if (lastTruth && groundTruth === lastText) return lastTruth;
    const json = parseObject(groundTruth);
    const truth = json ? read(json) : "it is not a JSON object";
    if (typeof truth === "string") {
      throw new InputError(
        `Bad ground truth for ${taskId}, ${quote(String(groundTruth))}: ${truth}. A valid one is ${example}.`,
      );
    }
    lastText = groundTruth;
    lastTruth = truth;
    return truth;
  };
}
