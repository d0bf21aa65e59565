import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadCatalog } from "@crosstrain/plugins";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { DIGIT_SUM, pluginStudy } from "../fixtures/plugin-study.ts";
import { buildReport } from "./index.ts";

async function reportOf(study, catalog) {
  const notices = [];
  const { html } = await buildReport(study, { catalog, onNotice: (notice) => notices.push(notice) });
  return { html, notices };
}

test("a plug-in that results name is never loaded, and the notice says what to pass", async () => {
  const folder = tempFolder();
  const [plugin, trace] = [join(folder, "plugin.mjs"), join(folder, "ran")];
  writeFileSync(
    plugin,
    `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(trace)}, "");`,
  );
  const { html, notices } = await reportOf(pluginStudy(plugin));
  expect(existsSync(trace)).toBe(false);
  expect(notices).toEqual([expect.stringContaining("pass --plugin")]);
  expect(html).toContain("Add the digits of 123.");
});

test("a plug-in that is passed goes into the page, with a notice if it has changed", async () => {
  const { html, notices } = await reportOf(pluginStudy(), await loadCatalog({ plugins: [DIGIT_SUM] }));
  expect(html).toContain("<option>mine/digit-sum</option>");
  expect(notices).toEqual([expect.stringContaining("has changed")]);
});

test("a task in Python asks for nothing, since a page could not run it", async () => {
  const { html, notices } = await reportOf(pluginStudy("digit_sum.py"));
  expect(html).toContain("Its scorer is Python");
  expect(notices).toEqual([]);
});
