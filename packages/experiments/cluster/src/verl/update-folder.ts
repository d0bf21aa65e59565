/** People edit an export's files, and add their own. Exporting again must lose none of that. */
import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { chmod, readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomic } from "@crosstrain/files";

/** The hash of each file as it was written, one a line, as `sha256sum` lists them. */
const LEDGER_FILE = ".written";

const entryOf = (path: string, content: Buffer): string =>
  `${createHash("sha256").update(content).digest("hex")}  ${path}`;

function freeName(file: string): string {
  for (let count = 1; ; count++) if (!existsSync(`${file}.old-${count}`)) return `${file}.old-${count}`;
}

/** Copies every file of `source` to `target`. One that is in the way and not as we wrote it is renamed, and returned. */
export async function updateFolder(source: string, target: string): Promise<string[]> {
  const ledgerFile = join(target, LEDGER_FILE);
  const ledger = new Set(existsSync(ledgerFile) ? (await readFile(ledgerFile, "utf8")).match(/.+/g) : []);
  const setAside: string[] = [];
  for (const path of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(source, path)).isFile()) continue;
    const file = join(target, path);
    const content = await readFile(join(source, path));
    const old = existsSync(file) ? await readFile(file) : undefined;
    if (old && !old.equals(content) && !ledger.has(entryOf(path, old))) {
      setAside.push(freeName(file));
      await rename(file, setAside.at(-1)!);
    }
    if (!old?.equals(content)) await writeAtomic(file, content);
    if (path.endsWith(".sh")) await chmod(file, 0o755);
    ledger.add(entryOf(path, content));
  }
  await writeAtomic(ledgerFile, `${[...ledger].join("\n")}\n`);
  return setAside;
}
