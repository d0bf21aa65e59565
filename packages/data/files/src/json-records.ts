import { InputError } from "@crosstrain/core";
import jsTokens, { type Token } from "js-tokens";
import { type Line, MAX_LINE_LENGTH, splitLines } from "./lines.ts";
import { isBlank, MAX_NESTING, parseLiteral, TOO_DEEP } from "./literal.ts";
import {
  type Fields,
  type FileRecord,
  flatten,
  isObject,
  type RecordFault,
  type RecordShape,
} from "./record-shape.ts";
import { opensWithJsonLine, type TextSource, TOO_LONG } from "./text-source.ts";

/** Blank lines, `//` comments and a code fence. */
const PREAMBLE = /^(?:\s|\/\/.*|```.*)*/;

export function looksLikeJson({ name, head }: TextSource): boolean {
  return (
    /\.(?:jsonl?|ndjson)(?:\.gz)?$/i.test(name) ||
    /^(?:\{\s*["'}]|\[\s*(?:[[{"\]\d]|$))/.test(head.replace(PREAMBLE, ""))
  );
}

/** Lines are read one by one where they can be, so that a bad one costs no other. */
function isLineByLine({ name, head }: TextSource): boolean {
  const text = head.replace(PREAMBLE, "");
  const [first = "", second = ""] = text.split("\n", 2);
  if (first.startsWith("[")) return second.startsWith("{") && !/^\[\s*(?:\{|$)/.test(first);
  if (!first.startsWith("{") || second.startsWith("{")) return true;
  if (/\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(name)) return first.trim() !== "{";
  return opensWithJsonLine(text) && "value" in parsed(1, first);
}

/** The tokens of each chunk. A chunk may end within a token, so its last two wait for the next. */
async function* tokensOf(chunks: AsyncIterable<string>, skip: number): AsyncGenerator<Token[]> {
  let held = "";
  for await (const chunk of chunks) {
    const tokens = [...jsTokens(held + chunk.slice(skip))];
    skip = 0;
    const waiting = tokens.splice(-2);
    held = waiting.map(({ value }) => value).join("");
    yield held.length > 2 * MAX_LINE_LENGTH ? [...tokens, ...waiting] : tokens;
  }
  yield [...jsTokens(held)];
}

/** The items of a top-level array, or else the top-level values, each with the line that it starts on. */
async function* splitValues({ name, head, chunks }: TextSource): AsyncGenerator<Line> {
  const preamble = PREAMBLE.exec(head)![0];
  const itemDepth = head[preamble.length] === "[" ? 1 : 0;
  let line = preamble.split("\n").length;
  let item = { line, text: "" };
  let depth = 0;
  for await (const tokens of tokensOf(chunks, preamble.length)) {
    for (const token of tokens) {
      const { value } = token;
      if (value === "\n") line++;
      const opens = value === "[" || value === "{";
      const closes = value === "]" || value === "}";
      if (opens && ++depth > MAX_NESTING) throw new InputError(`${name}:${line}: ${TOO_DEEP}`);
      if (closes && --depth < 0) throw new InputError(`${name}:${line}: not JSON: ${value} closes nothing.`);
      const isFrame =
        (opens && depth === itemDepth) ||
        (closes && depth < itemDepth) ||
        (value === "," && depth <= itemDepth) ||
        (value.startsWith("`") && depth === 0);
      if (item.text === "") item.line = line;
      if (!isFrame && (item.text !== "" || !isBlank(token))) item.text += value;
      if (item.text.length > MAX_LINE_LENGTH || value.length > MAX_LINE_LENGTH)
        throw new InputError(`${name}:${item.line}: ${TOO_LONG}`);
      if (item.text !== "" && (isFrame || (closes && depth === itemDepth))) {
        yield item;
        item = { line, text: "" };
      }
    }
  }
  if (depth > 0) throw new InputError(`${name}:${line}: the JSON is cut short here.`);
  if (item.text !== "") yield item;
}

function parsed(line: number, json: string): FileRecord | RecordFault {
  try {
    const value = parseLiteral(json);
    return isObject(value)
      ? { line, value, json }
      : { line, fault: "Each row must be an object with named keys." };
  } catch (error) {
    if (error instanceof InputError) return { line, fault: error.message };
    throw error;
  }
}

function zip(names: readonly string[], cells: readonly unknown[]): Fields {
  return Object.fromEntries(names.map((name, column) => [name, cells[column]]));
}

/** The rows that one object may stand for, in each of the ways that people and pandas write them. */
function rowsWithin(value: Fields): Fields[] {
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return data.map((cells) => zip(columns, cells));

  // `{"data": […]}`, whose rows inherit the other keys.
  const names = Object.keys(value);
  const isList = (item: unknown): boolean => Array.isArray(item) && item.length > 0 && item.every(isObject);
  const [list, ...others] = names.filter((key) => isList(value[key]));
  if (list !== undefined && others.length === 0) {
    const { [list]: rows, ...shared } = value;
    return (rows as Fields[]).map((row) => ({ ...shared, ...row }));
  }

  const inner = Object.values(value);
  if (inner.length === 0 || !inner.every(isObject)) return [];
  const areNumbers = (keys: string[]): boolean => keys.every((key) => /^\d+$/.test(key));
  // `{"0": {"target": 24}, …}`, or pandas' default, `{"target": {"0": 24}, …}`.
  if (areNumbers(names)) return inner;
  const keys = Object.keys(inner[0]!);
  return areNumbers(keys)
    ? keys.map((key) =>
        zip(
          names,
          inner.map((cells) => cells[key]),
        ),
      )
    : [];
}

/** Streams JSON Lines, a JSON array, or objects that follow one another. */
export async function* readJsonRecords(
  source: TextSource,
  shape: RecordShape,
): AsyncGenerator<FileRecord | RecordFault> {
  const fits = (value: Fields): boolean => shape.fits([...flatten(value).keys()]);
  let list = 0;
  for await (const entry of isLineByLine(source) ? splitLines(source.chunks) : splitValues(source)) {
    const { line } = entry;
    // Trimming also drops the byte-order marks of files that were joined together.
    const text = "text" in entry ? entry.text.trim() : undefined;
    if (text === "" || text?.startsWith("//") || text?.startsWith("```")) continue;
    const record =
      text === undefined
        ? { line, fault: TOO_LONG }
        : parsed(line, text.endsWith(",") ? text.slice(0, -1) : text);
    const mayHoldRows =
      "value" in record && Object.values(record.value).some((item) => typeof item === "object");
    const rows = mayHoldRows && !fits(record.value) ? rowsWithin(record.value) : [];
    if (rows.some(fits)) {
      list++;
      for (const value of rows) yield { line, value, list };
    } else yield record;
  }
}
