import { ImportError, InputError, type Split } from "@crosstrain/core";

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

/** An `InputError` costs only its own problem. Any other error is thrown on. */
export function attempt<T>(line: number, read: () => T): T | Skip {
  try {
    return read();
  } catch (error) {
    if (error instanceof ImportError)
      return { line: error.line ?? line, reason: error.reason, message: error.message };
    if (error instanceof InputError) return unreadable(line, error.message);
    throw error;
  }
}
