import { InputError, messageOf } from "@crosstrain/core";
import { isNode, LineCounter, parseDocument, type YAMLError } from "yaml";
import { type Complain, complainAt, type KeyPath } from "./schema.ts";
import { readText } from "./text.ts";

const MAX_LENGTH = 2 ** 20;
const MAX_NESTING = 64;

export interface YamlFile {
  value: unknown;
  /** Names the file, the line and the key. */
  complain: Complain;
}

/** The parser recurses, so depth is bounded before it runs. */
function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.replace(/(^|\s)#.*/g, "").matchAll(/[[\]{}]/g)) {
    depth = "[{".includes(bracket) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > MAX_NESTING) return true;
  }
  return new RegExp(`^(?: {${MAX_NESTING * 8},}[^\\s#]| *(?:- +){${MAX_NESTING}})`, "m").test(text);
}

/** Nested aliases multiply, so a recipe whose arms share their settings soon passes the parser's own 100. */
const MAX_ALIAS_USES = 1000;

/** The parser's own words miss what pasting from a page or a chat leaves behind. */
function causeOf({ code, message }: YAMLError, line: string): string {
  if (code === "MULTIPLE_DOCS") return "A second document begins here; keep one";
  if (line.startsWith("```")) return "This line is a Markdown fence; remove it";
  return line.includes("\u00a0")
    ? "This line holds a no-break space; type a plain space in its place"
    : message;
}

/** Reads a YAML or JSON file that a person wrote. Pass its `value` and `complain` to `checkSchema`. */
export async function readYaml(file: string): Promise<YamlFile> {
  const text = await readText(file, MAX_LENGTH);
  if (nestsTooDeep(text))
    throw new InputError(`${file}: nested deeper than the limit of ${MAX_NESTING} levels.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    throw new InputError(
      `${file}:${line}: not valid YAML. ${causeOf(error, text.split("\n")[line - 1] ?? "")}.`,
    );
  }
  const place = (path: KeyPath): string => {
    if (path.length === 0) return file;
    const node = document.getIn(path, true);
    return isNode(node) && node.range
      ? `${file}:${lineCounter.linePos(node.range[0]).line}`
      : place(path.slice(0, -1));
  };
  try {
    return {
      value: document.toJS({ maxAliasCount: MAX_ALIAS_USES }),
      complain: (path, message) => complainAt(place(path))(path, message),
    };
  } catch (aliasError) {
    throw new InputError(`${file}: not valid YAML. ${messageOf(aliasError)}.`);
  }
}
