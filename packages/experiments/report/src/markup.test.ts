import fc from "fast-check";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { HOSTILE } from "../fixtures/hostile.ts";
import { html, scriptJson } from "./markup.ts";
import { textWidth, wrapText } from "./text-layout.ts";

test("text reads back as it was written, between tags and in an attribute", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."<>&\"'/ab;#=é😀") }), (text) => {
      const paragraph = parseHTML(html`<p title="${text}">${text}</p>`.source).document.querySelector("p");
      expect([paragraph.textContent, paragraph.title, paragraph.children.length]).toEqual([text, text, 0]);
    }),
  );
});

test("markup nests without being escaped twice, and absent parts draw nothing", () => {
  expect(html`${[html`<b>${"<"}</b>`, false, undefined, 0]}`.source).toBe("<b>&lt;</b>0");
});

test("what XML refuses is replaced", () => {
  expect(html`${"a\u0000\ud800\uffff\t😀"}`.source).toBe("a\ufffd\ufffd\ufffd\t😀");
});

test("JSON in a script loses nothing and cannot close it", () => {
  const { source } = scriptJson([HOSTILE]);
  expect(source).not.toContain("<");
  expect(JSON.parse(source)).toEqual([HOSTILE]);
});

test("wrapped text fits its width and loses nothing", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."iW /-a字😀"), maxLength: 80, size: "max" }), (text) => {
      const lines = wrapText(text, { width: 60, size: 13, maxLines: Infinity });
      expect(lines.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
      for (const line of lines) expect(textWidth(line, 13)).toBeLessThanOrEqual(60);
    }),
  );
});
