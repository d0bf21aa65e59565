import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { flatten } from "@crosstrain/files";
import { readRows } from "@crosstrain/dataset";
import { CLI, ROOT, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { PLUGIN, previewOf, snippets } from "./card.test-support.ts";
import { sizeCategory } from "./card.ts";
import { checkCardOptions } from "./card-credit.ts";
import { LICENCES } from "./licences.ts";

const CONFIGS = {
  text: { corpus: [{ source: "countdown/trace", rows: { train: 3 } }] },
  sat: { task: "sat/trace", rows: { train: 2, test: 2 }, settings: { clauses: [3, 4] } },
  gcd: { task: "omega/gcd", rows: { train: 2, test: 2 } },
  climb: { task: "omega/gcd", difficulty: [1, 2], rows: { train: 4 } },
};

test("the card explains every column, marker, level and baseline that the rows have", async () => {
  const { home, card } = await previewOf(CONFIGS);
  const folder = join(home, "me/data");
  for (const config of Object.keys(CONFIGS)) {
    for await (const row of readRows(folder, { config, split: "train" })) {
      const markers = (row.text ?? row.solution).match(/\[[A-Z]+\]/g) ?? [];
      for (const name of [...flatten(row).keys(), ...markers]) expect(card).toContain(`\n| \`${name}\` | `);
    }
  }
  expect(card).toContain("| `gcd` | problems | `omega/gcd` easy | 2 |  | 2 |");
  expect(card).toContain("| `omega/gcd` | `operandDigits` | 2 to 3 | 5 | Digits of each operand. |");
  expect(card).toMatch(/\| `omega\/gcd` \| `difficulty-2` \| `operandDigits` \d/);
  expect(card).toContain("| `sat` | `clauses` 3 to 4 |");
  expect(card).toMatch(/`first_literal` \| Always makes the first literal/);
  expect(parse(card.split("---\n")[1])).toMatchObject({
    pretty_name: "Verified reasoning data: countdown, sat and omega",
    size_categories: ["n<1K"],
  });
  for (const [, path] of card.matchAll(/\]\(\.\/(.*?)\)/g)) expect(existsSync(join(folder, path))).toBe(true);

  const { title, authors } = parse(readFileSync(join(ROOT, "CITATION.cff"), "utf8"))["preferred-citation"];
  const citation = snippets(card, "bibtex")[0].replace(/[{}]/g, "");
  expect(citation).toContain(title);
  expect(citation).toContain(
    authors.map((each) => `${each["family-names"]}, ${each["given-names"]}`).join(" and "),
  );
});

test("a card names its plug-ins, and its commands verify a download and make the same rows", async () => {
  const { home, card } = await previewOf(
    { sums: { task: "mine/digit-sum", rows: { train: 3 } } },
    { plugins: [PLUGIN], title: "Sums <b>of</b>\ndigits", link: "https://example.org/my code" },
  );
  expect(card).toContain(String.raw`# Sums \<b\>of\</b\> digits`);
  expect(card).toContain("<https://example.org/my%20code>");
  expect(card).toMatch(/digit-sum\.ts` \| `mine\/digit-sum` \|/);
  const cwd = join(home, "me/data");
  cpSync(PLUGIN, join(cwd, "digit-sum.ts"));
  const commands = snippets(card, "sh").find((block) => block.includes("crosstrain verify"));
  execFileSync("sh", ["-ec", `crosstrain() { "$0" "${CLI}" "$@"; }\n${commands}`, process.execPath], { cwd });
  const hashIn = (folder) =>
    JSON.parse(readFileSync(join(folder, "manifest.json"))).configs.sums.splits.train.sha256;
  expect(hashIn(join(cwd, "rebuilt"))).toBe(hashIn(cwd));
});

test("a card of rows from files trains on those that have a scorer, and claims nothing of their answers", async () => {
  const fileOf = (row) => {
    const file = join(tempFolder(), "rows.jsonl");
    writeFileSync(file, JSON.stringify(row));
    return file;
  };
  const { card } = await previewOf(
    {
      poems: { train: fileOf({ prompt: "Un poème ?", completion: "La mer." }), scorer: "none" },
      sums: { train: fileOf({ question: "2 + 3?", answer: "5" }), scorer: "number" },
    },
    { allowImported: true },
  );
  const metadata = parse(card.split("---\n")[1]);
  expect(metadata).toMatchObject({ pretty_name: "Training data: poems and sums", license: "other" });
  expect(metadata.language).toBeUndefined();
  expect(card).toContain("\n| `data_source` | ");
  expect(card).toContain("not for whether their answers are right");
  expect(snippets(card, "python")[1]).toContain('load_dataset("me/data", "sums", split="train")');
});

test("a card takes the licence ids that the Hub's client lists, and no others", () => {
  const types = readFileSync(join(ROOT, "node_modules/@huggingface/hub/src/types/public.ts"), "utf8");
  const listed = /export type License =[^;]*/.exec(types)[0].match(/(?<=\| ")[^"]+/g);
  expect(LICENCES).toEqual(listed.sort());
  checkCardOptions({ repo: "me/data", license: "openrail++" });
  expect(() => checkCardOptions({ repo: "me/data", license: "apache2" })).toThrow(
    "such as apache-2.0, or other",
  );
});

test("size categories change at each power of ten", () => {
  expect([0, 999, 1000, 9999, 10_000, 2_500_000].map(sizeCategory)).toEqual([
    "n<1K",
    "n<1K",
    "1K<n<10K",
    "1K<n<10K",
    "10K<n<100K",
    "1M<n<10M",
  ]);
});
