import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { Markup, svg } from "./markup.ts";

/** A drawing, and the room that it takes. */
export interface Drawing {
  markup: Markup;
  height: number;
}

const { document } = parseHTML("<!doctype html><html><body></body></html>");

const TEXT_NODE = 3;
const GEOMETRY = /^(d|transform|c?[xy][12]?|width|height)$/;

function attribute({ name, value }: Attr): Markup {
  const short = GEOMETRY.test(name) ? value.replace(/(\.\d\d)\d+/g, "$1") : value;
  return svg` ${name}="${short}"`;
}

/** Plot's own nodes pass through our escaping too, so that safety does not rest on a library's serialiser. */
function serialise(node: Node): Markup {
  if (node.nodeType === TEXT_NODE) return svg`${node.textContent ?? ""}`;
  const { localName, attributes, childNodes } = node as Element;
  if (localName === "style") return new Markup("");
  return svg`<${localName}${[...attributes].map(attribute)}>${[...childNodes].map(serialise)}</${localName}>`;
}

/** Runs Observable Plot, and gives its marks as a group for a figure to place. */
export function plot(options: Plot.PlotOptions & { width: number; height: number }): Drawing {
  const root = Plot.plot({ ...options, document: document as unknown as Document });
  return {
    markup: svg`<g text-anchor="middle">${[...root.childNodes].map(serialise)}</g>`,
    height: options.height,
  };
}
