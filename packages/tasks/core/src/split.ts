import { hashHex } from "./hash.ts";

export const SPLITS = ["train", "validation", "test"] as const;
export type Split = (typeof SPLITS)[number];

/** The id of a problem of some kind, from its canonical text. It is equal across views and wordings. */
export function problemId(problemKind: string, canonical: string): string {
  return hashHex(`${problemKind}:${canonical}`);
}

/** 90% train, 5% validation and 5% test, by id alone, so that no seed or recipe can move a problem. */
export function splitOf(id: string): Split {
  const bucket = Number.parseInt(id.slice(0, 7), 16) % 20;
  return bucket < 18 ? "train" : bucket === 18 ? "validation" : "test";
}
