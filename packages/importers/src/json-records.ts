import { InputError, messageOf } from "@crosstrain/core";
import type { Layout } from "./columns.ts";
import { type FileRecord, flatten, isObject, type Skip, unreadable } from "./entries.ts";
import { MAX_JSON_NESTING, MAX_RECORD_LENGTH } from "./limits.ts";
import { linesOf, type TextSource, tooLong } from "./text-source.ts";

/** Blank lines, `//` comments and a code fence. */
const PREAMBLE = /^(?:\s|\/\/.*|```.*)*/;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const STRING_OR_BRACKET = new RegExp(String.raw`${STRING}|[[\]{}]`, "g");
const STRING_OR_ODDITY = new RegExp(String.raw`${STRING}|NaN|-?Infinity|-?\d[\d.eE+-]*|,(?=\s*[\]}])`, "g");

export function looksLikeJson(head: string): boolean {
  return /^(?:\{\s*["'}]|\[\s*(?:[[{"\]\d]|$))/.test(head.replace(PREAMBLE, ""));
}

function nestsTooDeep(json: string): boolean {
  let depth = 0;
  for (const [mark] of json.matchAll(STRING_OR_BRACKET)) {
    if (mark === "]" || mark === "}") depth--;
    else if ((mark === "[" || mark === "{") && ++depth > MAX_JSON_NESTING) return true;
  }
  return false;
}

function mend(token: string): string {
  if (token === ",") return "";
  return /^-?(?:NaN|Infinity|\d{16,})$/.test(token) ? `"${token}"` : token;
}

/**
 * Long integers become text, since `JSON.parse` would round them, and so does the NaN that Python writes.
 * A comma after the last item is dropped.
 */
function parseExactly(json: string): unknown {
  const isPlain = !/\d{16}|NaN|Infinity|,\s*[\]}]/.test(json);
  return JSON.parse(isPlain ? json : json.replace(STRING_OR_ODDITY, mend));
}

/** The items of a top-level array, or else the top-level values, each with the line that it starts on. */
async function* splitValues({
  name,
  head,
  chunks,
}: TextSource): AsyncGenerator<{ line: number; text: string }> {
  const preamble = PREAMBLE.exec(head)![0];
  const itemDepth = head[preamble.length] === "[" ? 1 : 0;
  let skip = preamble.length;
  let line = preamble.split("\n").length;
  let item = { line, text: "" };
  let depth = 0;
  let inString = false;
  let escaped = false;
  for await (const chunk of chunks) {
    for (const [token] of chunk.slice(skip).matchAll(/[^"\\[\]{},\n]+|[^]/g)) {
      if (token === "\n") line++;
      const isMark = !inString && !escaped;
      if (token === '"' && !escaped) inString = !inString;
      escaped = inString && !escaped && token === "\\";
      const opens = isMark && (token === "[" || token === "{");
      const closes = isMark && (token === "]" || token === "}");
      if (opens && ++depth > MAX_JSON_NESTING) {
        throw new InputError(`${name}:${line}: nested deeper than the limit of ${MAX_JSON_NESTING} levels.`);
      }
      if (closes && --depth < 0) throw new InputError(`${name}:${line}: not JSON: ${token} closes nothing.`);
      const isFrame =
        (opens && depth === itemDepth) ||
        (closes && depth < itemDepth) ||
        (isMark && token === "," && depth <= itemDepth);
      if (item.text === "") item.line = line;
      if (!isFrame && (item.text !== "" || token.trim() !== "")) item.text += token;
      if (item.text.length > MAX_RECORD_LENGTH) throw tooLong(name, item.line);
      if (item.text !== "" && (isFrame || (closes && depth === itemDepth))) {
        yield item;
        item = { line, text: "" };
      }
    }
    skip = 0;
  }
  if (depth > 0 || inString) throw new InputError(`${name}:${line}: the JSON is cut short here.`);
  if (item.text !== "" && !item.text.startsWith("```")) yield item;
}

/** What pandas writes by default: `{"target": {"0": 24, "1": 10}, …}`. */
function rowsOfColumns(value: Record<string, unknown>): Record<string, unknown>[] | undefined {
  const columns = Object.entries(value);
  const keys = Object.keys(columns[0]?.[1] ?? {});
  if (!columns.every(([, cells]) => isObject(cells)) || !keys.every((key) => /^\d+$/.test(key)))
    return undefined;
  return keys.map((key) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, (cells as Record<string, unknown>)[key]])),
  );
}

/** An object that is no problem itself may hold one list of them, as `{"data": […]}` does. They inherit its keys. */
function rowsWithin(value: Record<string, unknown>): Record<string, unknown>[] | undefined {
  const isList = (item: unknown): boolean => Array.isArray(item) && item.length > 0 && item.every(isObject);
  const [list, ...others] = Object.keys(value).filter((key) => isList(value[key]));
  if (list === undefined || others.length > 0) return rowsOfColumns(value);
  const { [list]: rows, ...shared } = value;
  return (rows as Record<string, unknown>[]).map((row) => ({ ...shared, ...row }));
}

/** Lines are read one by one where they can be, so that a bad one costs no other. */
function isLineByLine({ name, head }: TextSource): boolean {
  const [first = "", second = ""] = head.replace(PREAMBLE, "").split("\n", 2);
  if (!first.startsWith("{")) return false;
  return second.startsWith("{") || (/\.(?:jsonl|ndjson)$/i.test(name) && first.trim() !== "{");
}

/** Streams JSON Lines, a JSON array, or objects that follow one another. */
export async function* readJsonRecords(
  source: TextSource,
  layout: Layout,
): AsyncGenerator<FileRecord | Skip> {
  let list = 0;
  for await (const { line, text } of isLineByLine(source) ? linesOf(source) : splitValues(source)) {
    if (text.startsWith("//")) continue;
    let value: unknown;
    try {
      value = parseExactly(text.replace(/,$/, ""));
    } catch (error) {
      yield unreadable(line, `Not JSON (${messageOf(error)}).`);
      continue;
    }
    if (!isObject(value)) {
      yield unreadable(line, 'Each problem must be an object with named keys, such as {"question": …}.');
    } else if (nestsTooDeep(text)) {
      yield unreadable(line, `Nested deeper than the limit of ${MAX_JSON_NESTING} levels.`);
    } else {
      const fields = flatten(value);
      const rows = layout.fits([...fields.keys()]) ? undefined : rowsWithin(value);
      if (rows?.length) list++;
      yield* rows?.length ? rows.map((row) => ({ line, fields: flatten(row), list })) : [{ line, fields }];
    }
  }
}
