import { InputError, quote } from "@crosstrain/core";
import type { z } from "zod";

export type KeyPath = readonly PropertyKey[];

/** Says what is wrong with one key of a file, and how to mend it. */
export type Complain = (path: KeyPath, message: string) => InputError;

export function keyName(path: KeyPath): string {
  return path
    .map((key, i) => (typeof key === "number" ? `[${key}]` : `${i ? "." : ""}${String(key)}`))
    .join("");
}

const TYPE_NAMES: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "keys with values",
  record: "keys with values",
};

function show(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (value === null) return "nothing";
  return typeof value !== "object" ? String(value) : Array.isArray(value) ? "a list" : "keys with values";
}

/** An allowed number or flag, written as text. */
function isQuoted({ input, values }: { input?: unknown; values: readonly unknown[] }): boolean {
  return values.some((value) => String(value) === input);
}

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  const found = issue.input === undefined ? "is missing" : `is ${show(issue.input)}`;
  switch (issue.code) {
    case "invalid_type":
      return `${found}. Give ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `${found}. Use one of: ${issue.values.map(String).join(", ")}${isQuoted(issue) ? ", without quotes" : ""}.`;
    case "too_small":
      return issue.origin === "array" || issue.origin === "string"
        ? `is too short. Give at least ${issue.minimum} ${issue.origin === "array" ? "item(s)" : "character(s)"}.`
        : `${found}. Give ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return issue.origin === "array" || issue.origin === "string"
        ? `is too long. Give at most ${issue.maximum} ${issue.origin === "array" ? "item(s)" : "character(s)"}.`
        : `${found}. Give ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}.`;
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
      return `is not a known key. Remove it${known.length > 0 ? `, or use one of: ${known.join(", ")}` : ""}.`;
    }
    default:
      return undefined;
  }
}

/** Checks a value against a schema, and throws one message for the first thing to mend. */
export function checkSchema<T>(schema: z.ZodType<T>, value: unknown, complain: Complain): T {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;
  // A misspelt key is also a missing one; the misspelling is the cause.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code === "unrecognized_keys") throw complain([...issue.path, issue.keys[0]!], issue.message);
  throw complain(issue.path, issue.code === "invalid_key" ? issue.issues[0]!.message : issue.message);
}

/** Complaints that begin with a place, such as a file's name. */
export function complainAt(place: string): Complain {
  return (path, message) => new InputError(`${place}: ${keyName(path) || "the top level"} ${message}`);
}
