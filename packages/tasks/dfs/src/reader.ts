import type { Marker } from "./language.ts";

const SPACE = 32;
const OPEN_BRACKET = 91;
const WHITE_SPACE = /\s/;

function isSpace(code: number): boolean {
  if (code <= SPACE) return code === SPACE || (code >= 9 && code <= 13);
  return code >= 0xa0 && WHITE_SPACE.test(String.fromCharCode(code));
}

/** The one marker that a word could be, from its second and third letters. */
function likelyMarker(text: string, at: number): Marker | undefined {
  switch (text[at + 2]) {
    case "T":
      return text[at + 3] === "A" ? "[STATE]" : "[STEP]";
    case "V":
      return "[EVAL]";
    case "A":
      return "[BACKTRACK]";
    case "U":
      return "[BUDGET]";
    case "O":
      return "[GOAL]";
    case "E":
      return "[RES]";
    case "N":
      return "[END]";
    default:
      return undefined;
  }
}

/** A cursor over words. Most words are only compared in place, which is far cheaper than splitting. */
export class Reader {
  /** The start of the next word, or the text's length. */
  at = 0;
  /** The end of the last word read. */
  end = 0;

  constructor(
    readonly text: string,
    start = 0,
  ) {
    this.moveTo(start);
  }

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Whether an argument stops here: at a bracket or at the end. */
  get atBoundary(): boolean {
    return this.done || this.text.charCodeAt(this.at) === OPEN_BRACKET;
  }

  moveTo(offset: number): void {
    const { text } = this;
    let at = offset;
    while (at < text.length && isSpace(text.charCodeAt(at))) at++;
    this.end = offset;
    this.at = at;
  }

  /** Moves past these words if they come next, spaced as given. */
  take(words: string): boolean {
    const { text, at } = this;
    const end = at + words.length;
    if (!text.startsWith(words, at) || (end < text.length && !isSpace(text.charCodeAt(end)))) return false;
    this.moveTo(end);
    return true;
  }

  /** Moves past the next word if it is a marker. */
  marker(): Marker | undefined {
    const marker = likelyMarker(this.text, this.at);
    return marker !== undefined && this.take(marker) ? marker : undefined;
  }

  skipWord(): void {
    const { text } = this;
    let end = this.at;
    while (end < text.length && !isSpace(text.charCodeAt(end))) end++;
    this.moveTo(end);
  }

  word(): string {
    const start = this.at;
    this.skipWord();
    return this.text.slice(start, this.end);
  }

  /** The words up to the next boundary, or the first `limit` of them. */
  words(limit = Infinity): string[] {
    const words: string[] = [];
    while (words.length < limit && !this.atBoundary) words.push(this.word());
    return words;
  }
}
