/** HTML and SVG that is safe by construction: whatever `html` is given is text, unless it is `Markup` already. */

export class Markup {
  readonly source: string;

  /** Only for the project's own constants. Everything else goes through `html`. */
  constructor(source: string) {
    this.source = source;
  }
}

/** `false` and `undefined` draw nothing, so that a part can be conditional. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** XML refuses the controls and lone surrogates, and a direction override would reorder the text around it. */
const UNSHOWABLE = /[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069]/gu;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === undefined) return "";
  return String(content)
    .replace(/[&<>"']/g, (character) => ENTITIES[character]!)
    .replace(UNSHOWABLE, "\ufffd");
}

/** Put a value between tags or inside a quoted attribute; never in a URL, a style or a script. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  const unindented = parts.map((part) => part.replace(/\n\s+/g, "\n"));
  return new Markup(unindented.reduce((source, part, i) => source + sourceOf(values[i - 1]) + part));
}

/** The same as `html`. Formatters leave it alone, and white space matters in SVG text. */
export const svg = html;

/** JSON for the inside of a script element. Without `<`, nothing in it can close the element. */
export function scriptJson(value: unknown): Markup {
  return new Markup(JSON.stringify(value).replaceAll("<", "\\u003c"));
}
