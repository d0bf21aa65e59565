import { PlanCycleError } from "@crosstrain/asynchow";
import { InputError, type Split } from "@crosstrain/core";

/** One row of any format, by column name. Nested keys are joined with dots. */
export interface FileRecord {
  line: number;
  fields: ReadonlyMap<string, unknown>;
  /** Tells apart the lists that a JSON file holds its records in. */
  list?: number;
}

/** A part of a file that gives no problem. Reading goes on after it. */
export interface Skip {
  line: number;
  reason: string;
  message: string;
}

export interface Found {
  line: number;
  problem: unknown;
  prompt?: string;
  label?: string;
  split?: Split;
}

export function unreadable(line: number, message: string): Skip {
  return { line, reason: "unreadable", message };
}

/** A sound problem that is past one of our limits. */
export class TooLargeError extends InputError {}

/** An `InputError` costs only its own problem. Any other error is a fault of ours, and is thrown on. */
export function skipFor(line: number, error: unknown): Skip {
  if (!(error instanceof InputError)) throw error;
  if (error instanceof PlanCycleError) return { line, reason: "cycle", message: error.message };
  if (error instanceof TooLargeError) return { line, reason: "too_large", message: error.message };
  return unreadable(line, error.message);
}

export function attempt<T>(line: number, read: () => T): T | Skip {
  try {
    return read();
  } catch (error) {
    return skipFor(line, error);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

export function flatten(
  record: Record<string, unknown>,
  prefix = "",
  fields = new Map<string, unknown>(),
): Map<string, unknown> {
  for (const [key, value] of Object.entries(record)) {
    if (isObject(value)) flatten(value, `${prefix}${key}.`, fields);
    else fields.set(prefix + key, value);
  }
  return fields;
}
