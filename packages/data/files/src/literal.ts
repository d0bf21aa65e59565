/**
 * Values as Python leaves them in files: JSON with `NaN` and integers past 2^53, and the notation that pandas puts in
 * a cell, such as `[{'role': 'user'}]` or `[array([ 1, -2]) array([3])]`. No JSON library takes both NaN and exact
 * integers, so a library cuts the tokens and this file builds the value.
 */
import { InputError, messageOf, quote } from "@crosstrain/core";
import jsTokens, { type Token } from "js-tokens";

export const MAX_NESTING = 64;
export const TOO_DEEP = `Nested deeper than the limit of ${MAX_NESTING} levels.`;

const CONSTANTS = new Map<string, unknown>(
  Object.entries({ true: true, True: true, True_: true, false: false, False: false, False_: false }).concat(
    Object.entries({ null: null, None: null, NaN, nan: NaN, Infinity, inf: Infinity }) as never[],
  ),
);
/** NumPy's and PyTorch's wrappers, which stand for their first argument. */
const WRAPPER = /^(?:array|list|tensor|u?int\d+|float\d+|str_|bool_?)$/;
const CLOSERS = new Map([
  ["[", "]"],
  ["(", ")"],
]);
const ESCAPES: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const MAX_DIGITS = 5000;

export function isBlank({ type }: Token): boolean {
  return /^(?:WhiteSpace|LineTerminatorSequence|(?:Single|Multi)LineComment)$/.test(type);
}

function unquoted(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[01][\da-fA-F]{5}|[^])/g, (all, code: string) => {
      if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
      if (`\\/"'`.includes(code)) return code;
      if (code in ESCAPES) return ESCAPES[code]!;
      throw new SyntaxError(`the escape ${all} is unknown`);
    });
}

class LiteralReader {
  private readonly tokens: Iterator<Token>;
  private next: Token | undefined;
  private isAfterBlank = false;

  constructor(text: string) {
    this.tokens = jsTokens(text)[Symbol.iterator]();
    this.advance();
  }

  whole(): unknown {
    const value = this.value(0);
    return this.next ? this.refuse(this.next) : value;
  }

  private advance(): Token | undefined {
    const taken = this.next;
    this.isAfterBlank = false;
    while ((this.next = this.tokens.next().value as Token | undefined) && isBlank(this.next))
      this.isAfterBlank = true;
    return taken;
  }

  private skip(mark: string): boolean {
    return this.next?.value === mark && this.advance() !== undefined;
  }

  private refuse(token: Token | undefined): never {
    throw new SyntaxError(token ? `${quote(token.value, 20)} is out of place` : "it ends too soon");
  }

  private value(depth: number): unknown {
    if (depth > MAX_NESTING) throw new InputError(TOO_DEEP);
    const token = this.advance() ?? this.refuse(undefined);
    const { type, value: text } = token;
    if (type === "StringLiteral" && token.closed) return unquoted(text);
    if (type === "NumericLiteral" && /^(?:0|[1-9]\d*)(?:\.\d*)?(?:e[-+]?\d+)?$/i.test(text)) {
      const isLong = /^\d+$/.test(text) && !Number.isSafeInteger(Number(text));
      return isLong && text.length <= MAX_DIGITS ? BigInt(text) : Number(text);
    }
    if (type === "IdentifierName") return this.named(token, depth);
    if (CLOSERS.has(text)) return this.list(CLOSERS.get(text)!, depth);
    if (text === "{") return this.object(depth);
    const size = text === "-" ? this.value(depth + 1) : undefined;
    return typeof size === "number" || typeof size === "bigint" ? -size : this.refuse(token);
  }

  private named(token: Token, depth: number): unknown {
    if (/^(?:np|numpy)$/.test(token.value) && this.skip(".")) return this.value(depth + 1);
    if (CONSTANTS.has(token.value)) return CONSTANTS.get(token.value);
    if (!WRAPPER.test(token.value) || !this.skip("(")) this.refuse(token);
    const value = this.value(depth + 1);
    // The other arguments, such as `dtype=object`, say nothing of the value.
    while (this.next && this.next.value !== "(" && this.next.value !== ")") this.advance();
    return this.skip(")") ? value : this.refuse(this.next);
  }

  /** NumPy parts items with spaces alone. */
  private list(closer: string, depth: number): unknown[] {
    const items: unknown[] = [];
    while (!this.skip(closer)) {
      items.push(this.value(depth + 1));
      if (!this.skip(",") && !this.isAfterBlank && this.next?.value !== closer) this.refuse(this.next);
    }
    return items;
  }

  private object(depth: number): Record<string, unknown> {
    const entries: [string, unknown][] = [];
    while (!this.skip("}")) {
      const key = String(this.value(depth + 1));
      entries.push([key, this.skip(":") ? this.value(depth + 1) : this.refuse(this.next)]);
      if (!this.skip(",") && this.next?.value !== "}") this.refuse(this.next);
    }
    return Object.fromEntries(entries);
  }
}

function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_NESTING || Object.values(value).some((item) => nestsTooDeep(item, depth + 1));
}

/** `JSON.parse` would round it. */
const LONG_INTEGER = /(?:^|[[:,])\s*-?\d{16,}\s*(?:[,\]}]|$)/;

/** Reads JSON or Python's notation. An integer past 2^53 becomes a bigint. Throws `InputError` with the cause. */
export function parseLiteral(text: string): unknown {
  if (!LONG_INTEGER.test(text)) {
    try {
      const value: unknown = JSON.parse(text);
      if (!nestsTooDeep(value)) return value;
    } catch {
      // The slower reader below takes more, and names the cause.
    }
  }
  try {
    return new LiteralReader(text).whole();
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Not JSON (${messageOf(error)}).`);
  }
}

/** The list or object that a table's cell holds in writing. Any other value comes back as it is. */
export function decodeCell(cell: unknown): unknown {
  if (typeof cell !== "string" || !/^\s*(?:[[{]|\([^]*,|(?:np\.)?(?:array|tensor)\()/.test(cell)) return cell;
  try {
    return parseLiteral(cell);
  } catch {
    return cell;
  }
}

const WRITTEN_MESSAGES = /^\s*(?:array\()?\[\s*\{\s*(["'])(?:role|content)\1\s*:/;

/** The chat messages that a cell holds in writing. Any other cell is kept. `what` names it in a message. */
export function decodeMessages(cell: unknown, what: string): unknown {
  if (typeof cell !== "string" || !WRITTEN_MESSAGES.test(cell)) return cell;
  const messages = decodeCell(cell);
  if (messages !== cell) return messages;
  throw new InputError(`The ${what} begins as a list of chat messages, but is cut short or damaged.`);
}

/** `JSON.stringify`, but with the digits of a bigint, and with typed arrays as lists. */
export function exactJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, exactJson).join(",")}]`;
  const members = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${exactJson(inner)}`);
  return `{${members.join(",")}}`;
}
