import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import { tempFolder } from "@crosstrain/testing";
import { loadCatalog } from "./load-catalog.ts";

export function folderWith(files: Record<string, string>): string {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export function load(files: Record<string, string>, name = Object.keys(files)[0]!): Promise<Catalog> {
  return loadCatalog({ plugins: [name], from: folderWith(files) });
}
