/** The parts that pages are made of. */
import { type Figure, NARROW, renderFigure, WIDE } from "./figure.ts";
import { type Content, html, type Markup } from "./markup.ts";

/** Draws a page's figures, and keeps each as a file of its own. */
export class Gallery {
  /** SVG documents by file name. */
  readonly files: Record<string, string> = {};

  show(figure: Figure): Markup {
    const wide = renderFigure(figure, WIDE);
    const file = this.#freeName(figure.name);
    this.files[file] = `${wide.source}\n`;
    return html`<figure data-file="${file}">
      <div class="wide">${wide}</div>
      <div class="narrow">${renderFigure(figure, NARROW)}</div>
    </figure>`;
  }

  /** Names come from users' files, and must not lead out of the folder. */
  #freeName(name: string): string {
    const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ["figure"];
    const stem = words.join("-").slice(0, 80);
    let file = `${stem}.svg`;
    for (let copy = 2; file in this.files; copy++) file = `${stem}-${copy}.svg`;
    return file;
  }
}

export interface Column<T> {
  head: string;
  /** Undefined for an empty cell. A column of nothing but those is left out. */
  cell(row: T): Content;
  numeric?: boolean;
}

/** The first column names the row. On a phone each row becomes a card. */
export function table<T>(rows: readonly T[], columns: readonly Column<T>[]): Markup {
  if (rows.length === 0) return html``;
  const shown = columns
    .map(({ head, cell, numeric }) => ({ head, kind: numeric ? "number" : "text", cells: rows.map(cell) }))
    .filter(({ cells }) => cells.some((cell) => cell !== undefined));
  const heads = shown.map(({ head, kind }) => html`<th class="${kind}" scope="col">${head}</th>`);
  const lines = rows.map((_, row) =>
    shown.map(({ head, kind, cells }) =>
      cells[row] === undefined
        ? html`<td class="${kind} empty">–</td>`
        : html`<td class="${kind}" data-head="${head}"><span>${cells[row]}</span></td>`,
    ),
  );
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${heads}
        </tr>
      </thead>
      <tbody>
        ${lines.map(
          (cells) =>
            html`<tr>
              ${cells}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** A figure with a smaller one in grey below it, such as its interval. */
export function withDetail(value: Content, detail: Content): Markup {
  return html`${value} <small>${detail}</small>`;
}

/** One headline figure, inside a `<dl class="tiles">`. */
export function tile(label: string, value: string, detail: string, meaning?: string): Markup {
  return html`<div>
    <dt>${label}</dt>
    <dd>${withDetail(value, detail)}${meaning && html`<p>${meaning}</p>`}</dd>
  </div>`;
}

export function definitions(entries: readonly (readonly [name: string, meaning: Content])[]): Content {
  return (
    entries.length > 0 &&
    html`<dl class="facts">
      ${entries.map(
        ([name, meaning]) =>
          html`<dt>${name}</dt>
            <dd>${meaning}</dd>`,
      )}
    </dl>`
  );
}

/** Text to paste elsewhere. The page's script gives it a button. */
export function copyable(text: string): Markup {
  return html`<pre class="copyable">${text}</pre>`;
}

export function folded(summary: string, content: Content): Markup {
  return html`<details>
    <summary>${summary}</summary>
    ${content}
  </details>`;
}

export function notices(sentences: readonly Content[]): Content {
  return (
    sentences.length > 0 &&
    html`<ul class="notices">
      ${sentences.map((text) => html`<li>${text}</li>`)}
    </ul>`
  );
}

/** Shows one panel at a time. With scripts off, and in print, all of them show. */
export function chooser(label: string, panels: readonly { name: string; content: Content }[]): Content {
  if (panels.length <= 1) return panels[0]?.content;
  return html`<div class="chooser">
    <label class="choice"
      >${label}
      <select autocomplete="off">
        ${panels.map(({ name }) => html`<option>${name}</option>`)}
      </select>
    </label>
    ${panels.map(({ content }) => html`<div class="panel">${content}</div>`)}
  </div>`;
}
