import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { FailureError } from "@crosstrain/core";
import { productPath } from "@crosstrain/files";
import { type Content, html, Markup } from "./markup.ts";
import { STYLE } from "./style.ts";

export interface Section {
  title: string;
  content: Content;
}

export interface Page {
  /** Such as `Study`. */
  kind: string;
  name: string;
  /** What the reader came for. It stands first. */
  opening: Content;
  /** One with no content is left out. */
  sections: Section[];
  /** Plug-ins that the user named, to run before the page's own script. */
  scripts?: string[];
  /** What whoever makes the page should hear. */
  notes?: string[];
}

async function pageScript(): Promise<string> {
  const file = productPath("dist", "report-page.js");
  try {
    return await readFile(file, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new FailureError(`${file} is missing. Run \`npm run prepare\` in the checkout to build it.`);
  }
}

/** Nothing in it may close its element. Browsers hash a script after they have changed its line ends. */
function inlineScript(code: string): string {
  return code.replace(/\r\n?/g, "\n").replace(/<(?=!--|\/script)/gi, "\\x3C");
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** One file. Its policy lets it run its own script and style, and load nothing. */
export async function renderDocument({
  kind,
  name,
  opening,
  sections,
  scripts: plugins = [],
}: Page): Promise<string> {
  const scripts = [...plugins, await pageScript()].map(inlineScript);
  const policy = `default-src 'none'; script-src ${scripts.map(hashOf).join(" ")}; style-src ${hashOf(STYLE)}; base-uri 'none'; form-action 'none'`;
  const shown = sections
    .filter(({ content }) => html`${content}`.source !== "")
    .map((section) => ({ ...section, id: section.title.toLowerCase().replace(/[^a-z]+/g, "-") }));
  const links = shown.map(({ id, title }) => html`<a href="#${id}">${title}</a>`);
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="generator" content="crosstrain" />
        <title>${name} · crosstrain</title>
        ${new Markup(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <header>
          <p class="kind">crosstrain ${kind} · <b>${name}</b></p>
          ${opening} ${links.length > 1 && html`<nav>${links}</nav>`}
        </header>
        <main>
          ${shown.map(
            ({ id, title, content }) =>
              html`<section id="${id}">
                <h2>${title}</h2>
                ${content}
              </section>`,
          )}
        </main>
        <footer>
          “The paper” is <i>Why is A+B Better Than B? A Simple Graph Perspective on Task Transfer</i>. This
          page loads nothing and sends nothing.
        </footer>
        ${scripts.map((script) => new Markup(`<script>${script}</script>`))}
      </body>
    </html>`.source;
}
