import { InputError, quote } from "@crosstrain/core";

/** Gives the fields of a JSON ground truth to `read`, and shows a right one if they are refused. */
export function readJsonTruth<T>(
  groundTruth: string,
  example: string,
  read: (fields: Record<string, unknown>) => T,
): T {
  let cause = "It must be a JSON object, as a string.";
  try {
    const fields: unknown = JSON.parse(groundTruth);
    if (typeof fields === "object" && fields !== null) return read(fields as Record<string, unknown>);
  } catch (error) {
    if (error instanceof InputError) cause = error.message;
    else if (!(error instanceof SyntaxError)) throw error;
  }
  throw new InputError(`Bad ground truth ${quote(String(groundTruth))}. ${cause} For example: ${example}`);
}

export function isWholeNumber(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function checkBudget(budget: unknown): number {
  if (isWholeNumber(budget)) return budget;
  throw new InputError("The budget must be a whole number of 0 or more.");
}
