import { blankLatex } from "@crosstrain/core";

/** An expression that needs no respelling, with its result or without. */
const PLAIN = /^[\d +\-*/()]*(?:= *\d+)?$/;
const PLAIN_TOKEN = /\d+|\S/g;

const TOKEN = new RegExp(
  [
    // In `\frac82` each digit is an argument.
    String.raw`(?<=frac *(?:\d *)?)\d`,
    String.raw`\d{1,3}(?:(?:,|\{,\}|\\[,! ]|[\u2009\u202f])\d{3})+(?!\d)(?:\.0+)?`,
    String.raw`\d+(?:\.\d+)?`,
    String.raw`\\(?:[a-z]+|\S)`,
    String.raw`equals|gives|makes|[-=]>|==|\S`,
  ].join("|"),
  "gi",
);

/** Sizes of brackets and marks of alignment. */
const LAYOUT = /\\[bB]igg?[lr]?(?![a-z])|&(?= *=)/g;

const RESULT_IN_BRACKETS = /\(( *=[^()]*)\)$/;

const SPELLINGS = new Map(
  Object.entries({
    "+": "＋ ➕",
    "-": "− – — ‐ ‑ － ➖",
    "*": String.raw`× · ⋅ ∗ ∙ ✕ ✖ ＊ x X \times \cdot \ast \*`,
    "/": String.raw`÷ ∕ ⁄ ／ ➗ \div`,
    "=": String.raw`＝ == equals gives makes → ⇒ -> => \to \rightarrow \Rightarrow \implies`,
    "(": "（",
    ")": "）",
    frac: String.raw`\frac \dfrac \tfrac \cfrac`,
  }).flatMap(([symbol, spellings]) => spellings.split(" ").map((spelling) => [spelling, symbol] as const)),
);

function withoutMarkup(text: string): string {
  // An escaped brace is a bracket, which `blankLatex` would pair with the wrong partner.
  const bracketed = text.replaceAll("\\{", " [").replaceAll("\\}", "] ");
  return blankLatex(bracketed)
    .replace(LAYOUT, (mark) => " ".repeat(mark.length))
    .replace(RESULT_IN_BRACKETS, " $1 ");
}

function plainSpelling(token: string): string {
  return /^\d/.test(token) ? token.replace(/\.0+$|[^\d.]/g, "") : (SPELLINGS.get(token) ?? token);
}

/** Numerals and symbols in their plain spelling. Anything unknown is a token too, for the parser to refuse. */
export function tokenize(text: string): string[] {
  if (PLAIN.test(text)) return text.match(PLAIN_TOKEN) ?? [];
  return withoutMarkup(text).match(TOKEN)?.map(plainSpelling) ?? [];
}

/** Where a token starts. Only faults need this. */
export function offsetOfToken(text: string, index: number): number {
  const matches = (PLAIN.test(text) ? text : withoutMarkup(text)).matchAll(TOKEN);
  for (const match of matches) if (index-- === 0) return match.index;
  return text.length;
}
