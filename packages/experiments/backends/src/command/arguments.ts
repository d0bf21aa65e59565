/** A program and its arguments, with placeholders such as `{seed}`. No shell ever reads them. */
import { quote } from "@crosstrain/core";
import { z } from "zod";

/** Doubled braces, as templates have them, are left alone. */
const PLACEHOLDER = /(?<!\{)\{(\w+)\}/g;
const SHELL_SYNTAX = /["'`\\|&;<>$*]|(?:^|\s)~/;
const SHELL_OPERATOR = /^(?:&&?|\|\|?|;|<|\d?>>?|2>&1)$/;

export type Placeholder = "train" | "validation" | "test" | "model" | "seed" | "out";

export function placeholdersIn(command: readonly string[]): string[] {
  return command.flatMap((argument) => [...argument.matchAll(PLACEHOLDER)].map(([, name]) => name!));
}

export function filledIn(command: readonly string[], values: Partial<Record<Placeholder, string>>): string[] {
  return command.map((argument) => argument.replace(PLACEHOLDER, (_, name: Placeholder) => values[name]!));
}

/** In a list, YAML reads `3` as a number, and `{seed}` as a key with no value. */
function asText(item: unknown): unknown {
  if (typeof item === "number") return String(item);
  const [entry, other] = typeof item === "object" && item !== null ? Object.entries(item) : [];
  return entry && !other && entry[1] === null ? `{${entry[0]}}` : item;
}

function faultOf(command: string[], needed: Placeholder[], known: Placeholder[]): string | undefined {
  const inBraces = (names: string[]): string => names.map((name) => `{${name}}`).join(", ");
  const found = placeholdersIn(command);
  const operator = command.find((argument) => SHELL_OPERATOR.test(argument));
  const unknown = found.find((name) => !known.includes(name as Placeholder));
  const lacking = needed.filter((name) => !found.includes(name));
  if (operator) return `has ${operator}, and no shell reads it. Put the steps in a script, and name that.`;
  if (command.some((argument) => argument.includes("\0"))) return "has a NUL character. Remove it.";
  if (unknown) return `has {${unknown}}, which stands for nothing here. Use ${inBraces(known)}.`;
  if (lacking.length > 0) return `lacks ${inBraces(lacking)}. Its arguments must hold ${inBraces(needed)}.`;
  return undefined;
}

/** A list, or a line that is split at its spaces. */
export function commandSchema(needed: Placeholder[], optional: Placeholder[]): z.ZodType<string[]> {
  const split = (value: unknown, context: z.RefinementCtx): unknown => {
    if (typeof value !== "string") return Array.isArray(value) ? value.map(asText) : value;
    const [syntax] = SHELL_SYNTAX.exec(value) ?? [];
    if (syntax) {
      context.addIssue(
        `has ${quote(syntax.trim())}, and no shell reads it. Give the arguments as a list, which is passed on as it is, or put them in a script.`,
      );
    }
    return value.trim().split(/\s+/);
  };
  return z.preprocess(
    split,
    z.array(z.string()).superRefine((command, context) => {
      const fault = faultOf(command, needed, [...needed, ...optional]);
      if (fault) context.addIssue(fault);
    }),
  );
}

export const namesSchema = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string().min(1)))
  .default([]);
