/** A stretch of a completion. `text[i]` stands at `start + i`, so faults can be placed exactly. */
export interface Excerpt {
  text: string;
  start: number;
}

/** Where a sticky pattern's match at `at` ends, or -1. */
export function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** The place of a global pattern's match that covers the stretch from `from` to `to`. */
export function matchAround(
  pattern: RegExp,
  text: string,
  from: number,
  to: number,
): { from: number; to: number } | undefined {
  for (const { index, 0: match } of text.matchAll(pattern)) {
    if (index <= from && index + match.length >= to) return { from: index, to: index + match.length };
  }
  return undefined;
}

const STYLES =
  "text(?:bf|it|rm|tt|sf|normal)?|math(?:bf|it|rm|tt|sf)|mbox|boxed|fbox|framebox|bm|boldsymbol|operatorname|underline|emph";
const STYLE_OPENER = new RegExp(String.raw`^(?:\\(?:${STYLES}) *)?\{`);
const INNER_MARKUP = new RegExp(
  String.raw`\\(?:${STYLES}) *\{|[{}$~]|\\[ ,;:!()[\]\\]|\\(?:q?quad|displaystyle|left|right)(?![a-z])`,
  "g",
);

/** Longer openers come first, so that `**` is not taken for `*`. */
const WRAPPERS = [
  ["```", "```"],
  ["***", "***"],
  ["**", "**"],
  ["__", "__"],
  ["$$", "$$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
  ...["answer", "b", "strong"].map((tag) => [`<${tag}>`, `</${tag}>`] as const),
  ...["$", "*", "_", "`", '"', "'"].map((mark) => [mark, mark] as const),
  ["“", "”"],
  ["<|begin_of_box|>", "<|end_of_box|>"],
] as const;

const LATEX_SWITCH = String.raw`\\(?:displaystyle|bf|rm|large|huge)(?![a-z])|\\(?:text)?color\{\w+\}|\\[ ,;:!]`;
const LABEL =
  String.raw`\*{0,2}(?:(?:so|thus|therefore),? )?(?:(?:the|an?|my|one) )?(?:(?:final|correct|valid|possible|satisfying) )?` +
  String.raw`(?:answer|result|solution|expression|equation|assignment)(?: is:?|\*{0,2}:)(?:\*\*(?=\s))?`;
const LEAD_IN = new RegExp(`^(?:${LATEX_SWITCH}|\`\`\`[a-z]+\\n|${LABEL})`, "i");
const TRAILER = /(?:[.。✓✔✅\\]|\ufe0f|\\[,;:!]|\\checkmark|\n```)$/;
/** The braces of a set or of JSON are part of the value, and so is the last dot of a grid or of Morse code. */
const COLLECTION = /^\{\}$|:|, /;
const DOTS_ARE_CELLS = /^[^\p{L}\d]*$|^\.\D|\n[^\n]*\.[^\n]*\.$|\n(?:\S )+\.$|\.\n[^\n ]*\.$/u;
const BARE = /^[\d(](?:[^]*[\d)])?$/;
const MAX_LAYERS = 16;

/** Whether the brace just before `from` is closed by the last character, and by none before it. */
function closesAtEnd(text: string, from: number): boolean {
  let depth = 1;
  for (let i = from; i < text.length; i++) {
    if (text[i] === "{") depth++;
    else if (text[i] === "}" && --depth === 0) return i === text.length - 1;
  }
  return false;
}

/** How many characters the outermost layer of markup takes from each end. */
function outerLayer(text: string): readonly [front: number, back: number] | undefined {
  for (const [opener, closer] of WRAPPERS) {
    if (!text.startsWith(opener)) continue;
    const wrapsAll = text.indexOf(closer, opener.length) === text.length - closer.length;
    // A row of cells, such as `_ Q _`, is not emphasis.
    if (wrapsAll && /^[_*] /.test(text)) return undefined;
    if (wrapsAll && !/^```[a-z]+\n/.test(text)) return [opener.length, closer.length];
  }
  const style = STYLE_OPENER.exec(text)?.[0];
  const isCollection = style === "{" && COLLECTION.test(text);
  if (style && !isCollection && closesAtEnd(text, style.length)) return [style.length, 1];
  const leadIn = LEAD_IN.exec(text)?.[0];
  if (leadIn) return [leadIn.length, 0];
  const trailer = TRAILER.exec(text)?.[0];
  if (trailer === "." && DOTS_ARE_CELLS.test(text)) return undefined;
  return trailer ? [0, trailer.length] : undefined;
}

/** Takes off what surrounds a whole value: space, bold, `$`, `\text{}`, quotes, "Answer:", a full stop. */
export function peelMarkup({ text, start }: Excerpt): Excerpt {
  for (let layers = 0; !BARE.test(text); layers++) {
    const trimmed = text.trimStart();
    start += text.length - trimmed.length;
    text = trimmed.trimEnd();
    const layer = layers < MAX_LAYERS ? outerLayer(text) : undefined;
    if (!layer) break;
    text = text.slice(layer[0], text.length - layer[1]);
    start += layer[0];
  }
  return { text, start };
}

/** Stars that touch a word on their outer side, or none on their inner, are a power and stay. */
const BOLD = /(?<![^\s=:(])\*\*([^\s*](?:[^*\n]|\*(?!\*))*?)(?<![\s*])\*\*(?![\w(*])/g;
const MAY_BE_STYLED = /\*\*|[\u200b-\uffff]/;

/** Blanks bold marks and invisible characters, and narrows full-width digits. Offsets hold. */
export function plainCharacters(text: string): string {
  if (!MAY_BE_STYLED.test(text)) return text;
  return text
    .replace(BOLD, "  $1  ")
    .replace(/[\u200b-\u200d\u2060]/g, " ")
    .replace(/[０-９]/g, (digit) => String(digit.charCodeAt(0) - "０".charCodeAt(0)));
}

/**
 * Overwrites LaTeX that carries no meaning (`\text{…}`, `$`, `\quad`, `\left`) with as many spaces, so offsets
 * hold. Other braces stay, and so does `\,` between digits, where it separates thousands.
 */
export function blankLatex(text: string): string {
  const isStyle: boolean[] = [];
  return text.replace(INNER_MARKUP, (mark: string, at: number) => {
    if (mark.endsWith("{")) isStyle.push(mark !== "{");
    const groupsDigits = mark.length === 2 && at > 0 && /^\d\\[,! ]\d/.test(text.slice(at - 1, at + 3));
    const followsComma = mark === "\\!" && text[at - 1] === ",";
    if (mark === "{" || groupsDigits || followsComma || (mark === "}" && !isStyle.pop())) return mark;
    return " ".repeat(mark.length);
  });
}
