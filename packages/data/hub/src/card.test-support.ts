import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildDataset } from "@crosstrain/dataset";
import { loadCatalog } from "@crosstrain/plugins";
import { ROOT, tempFolder } from "@crosstrain/testing";
import { previewPublication } from "./index.ts";

export const PLUGIN = join(ROOT, "examples/typescript-task/digit-sum.ts");

/** The fenced blocks of a card that are in this language. */
export function snippets(card: string, language: string): string[] {
  return [...card.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text!);
}

/** What publishing these configs would send. It lies in `home`, under the repository's name, where `datasets` looks first. */
export async function previewOf(
  configs: object,
  {
    plugins,
    ...wording
  }: { plugins?: string[]; title?: string; link?: string; allowImported?: boolean } = {},
): Promise<{ home: string; card: string }> {
  const [folder, home] = [tempFolder(), tempFolder()];
  const catalog = await loadCatalog({ plugins });
  await buildDataset({ recipe: { formats: ["parquet"], configs }, out: folder, catalog });
  mkdirSync(join(home, "me"));
  const { out } = await previewPublication({
    ...wording,
    catalog,
    folder,
    repo: "me/data",
    out: join(home, "me/data"),
  });
  return { home, card: readFileSync(join(out, "README.md"), "utf8") };
}
