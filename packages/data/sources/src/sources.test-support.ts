import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { fileSourceSchema, openSource } from "./index.ts";

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const system = (content) => ({ role: "system", content });

/** Rows become JSON Lines, and text is written as it is. */
export function fileOf(content, name = "rows.jsonl") {
  const file = join(tempFolder(), name);
  writeFileSync(
    file,
    Array.isArray(content) ? content.map((row) => `${JSON.stringify(row)}\n`).join("") : content,
  );
  return file;
}

export const open = (spec, options = {}) =>
  openSource(fileSourceSchema.parse(spec), { name: "mine", home: ".", split: false, ...options });

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

export async function read(content, { name, ...keys } = {}) {
  const notices = [];
  const source = await open(
    { file: fileOf(content, name), ...keys },
    { onNotice: (notice) => notices.push(notice) },
  );
  const examples = await all(source.splits.train.examples());
  return { scorer: source.scorer, examples, first: examples[0], notices };
}
