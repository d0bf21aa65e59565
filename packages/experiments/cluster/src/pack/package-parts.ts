/** What goes beside the built command, which holds its other npm dependencies. */
import { readdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";

/** Each is loaded by a path at run time, or so loads a part of itself. These are the parts that Node needs. */
export const UNBUNDLED = {
  esbuild: ["lib/main.js"],
  "parquet-wasm": ["node"],
  tinypool: ["dist"],
  yaml: ["dist"],
};

const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;

/** With the package's manifest and licences. */
export async function copyParts(source: string, target: string, parts: string[]): Promise<void> {
  const licences = readdirSync(source).filter((name) => LICENCE_FILE.test(name));
  for (const part of ["package.json", ...licences, ...parts])
    await cp(join(source, part), join(target, part), { recursive: true, dereference: true });
}
