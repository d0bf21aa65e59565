/** What the cards are written with. Whatever a user or a plug-in wrote goes through `plain`, `code` or `fenced`. */
import { createHash } from "node:crypto";
import { stringify } from "yaml";

export const plain = (text: string): string =>
  text.replace(/[\\`*_[\]<>|#!&$~]/g, "\\$&").replace(/\s+/g, " ");

/** A name in a sentence or a table's cell. */
export const code = (name: string): string => (/^[\w./+:-]+$/.test(name) ? `\`${name}\`` : plain(name));

/** The fence outruns any backticks in the text. */
export function fenced(language: string, text: string): string {
  const fence = "`".repeat(
    (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1,
  );
  return `${fence}${language}\n${text}\n${fence}`;
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const sealOf = (text: string): string =>
  `<!-- crosstrain ${createHash("sha256").update(text).digest("hex").slice(0, 16)} -->\n`;

/** Whether a text is a card as `card` wrote it, which nobody has edited. */
export function isOwnCard(text: string): boolean {
  const body = text.slice(0, text.lastIndexOf("<!--"));
  return text === body + sealOf(body);
}

/** The same parts give the same card, so that publishing twice changes nothing. */
export function card(metadata: object, blocks: string[]): string {
  // Quoted, a config named `no` or `1_0` stays text for a YAML 1.1 reader.
  const yaml = stringify(metadata, {
    defaultStringType: "QUOTE_DOUBLE",
    defaultKeyType: "PLAIN",
    lineWidth: 0,
  });
  const body = `---\n${yaml}---\n\n${blocks.join("\n\n")}\n\n`;
  return body + sealOf(body);
}
