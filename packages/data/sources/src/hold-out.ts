/** Held-out splits, carved from train by a hash of each row's question. */
import { hash64, InputError, type Split } from "@crosstrain/core";
import type { Example } from "./source.ts";

/** Equal for copies that differ in case, spacing, closing punctuation or the system message. */
export function duplicateKey({ prompt, reply }: Pick<Example, "prompt" | "reply">): number {
  const turns = prompt.flatMap(({ role, content }) => (role === "system" ? [] : [content]));
  const text = prompt.length > 0 ? turns.join("") : reply;
  const compact = text.normalize("NFKC").toLowerCase().replace(/\s+/g, "");
  return hash64(compact.replace(/[.?!:。]{1,4}$/, ""))[0];
}

/** A tenth, up to 1,000. A small file gives up to a fifth, since few problems make a wide confidence interval. */
export function heldOutSize(distinct: number): number {
  return Math.max(1, Math.round(Math.min(1000, Math.max(distinct / 10, Math.min(distinct / 5, 50)))));
}

/** Test takes the lowest keys and validation the highest, so that neither moves with the other, nor into it as the file grows. */
export interface Bounds {
  testUpTo: number;
  validationFrom: number;
}

export function boundsOf(keys: readonly number[], carved: readonly Split[], name: string): Bounds {
  const distinct = Uint32Array.from(keys)
    .sort()
    .filter((key, at, all) => key !== all[at - 1]);
  if (distinct.length <= carved.length) {
    throw new InputError(
      `${name} has ${distinct.length} distinct prompt(s), too few to hold some out. Add rows, or give files for ${carved.join(" and ")}.`,
    );
  }
  const size = heldOutSize(distinct.length);
  return {
    testUpTo: carved.includes("test") ? distinct[size - 1]! : -1,
    validationFrom: carved.includes("validation") ? distinct.at(-size)! : 2 ** 32,
  };
}

export function splitOfKey(key: number, { testUpTo, validationFrom }: Bounds): Split {
  return key <= testUpTo ? "test" : key >= validationFrom ? "validation" : "train";
}
