import { expect, test, vi } from "vitest";
import { Catalog, DEFAULT_CATALOG, withPlugin } from "./index.ts";

const gcd = DEFAULT_CATALOG.task("omega/gcd");
const familyWith = (id, revision?) => ({ name: id, revision, tasks: [{ ...gcd, id }] });
const loaded = (family, digest = "abc", entries = DEFAULT_CATALOG.entries) =>
  new Catalog({ entries: withPlugin(entries, [family], { name: "mine.mjs", digest }) });

test("no two of our families give one id", () => {
  const families = DEFAULT_CATALOG.entries.map(({ family }) => family);
  expect(families.flatMap(({ tasks }) => tasks)).toEqual(DEFAULT_CATALOG.tasks);
  expect(families.flatMap(({ sources = [] }) => sources)).toEqual(DEFAULT_CATALOG.sources);
});

test("an unknown task's message lists the known ones, and each way to name a plug-in", () => {
  expect(() => DEFAULT_CATALOG.task("mine/sum")).toThrow(
    /Unknown task "mine\/sum".*omega\/gcd.*--plugin.*plugins:.*CROSSTRAIN_PLUGINS/,
  );
});

test("a task's revision follows its family's and its plug-in's code", () => {
  const catalogs = [
    loaded(familyWith("mine/sum")),
    loaded(familyWith("mine/sum", 2)),
    loaded(familyWith("mine/sum"), "def"),
  ];
  expect(new Set(catalogs.map((catalog) => catalog.revisionOf("mine/sum"))).size).toBe(3);
  expect(new Set(catalogs.map((catalog) => catalog.revisionOf("omega/gcd"))).size).toBe(1);
});

test("a plug-in cannot take an id that another has, and naming it twice is no clash", () => {
  expect(() => loaded(familyWith("omega/gcd"))).toThrow(/"mine.mjs".*"omega\/gcd".*crosstrain already has/);
  const { entries } = loaded(familyWith("mine/sum"));
  expect(loaded(familyWith("mine/sum"), "abc", entries).entries).toEqual(entries);
  expect(() => loaded(familyWith("mine/sum"), "def", entries)).toThrow(/the plug-in "mine.mjs" already has/);
});

test("what a dataset records of its plug-ins says what to pass", () => {
  const catalog = loaded(familyWith("mine/sum"));
  expect(catalog.pluginsFor(["omega/gcd"])).toEqual([]);
  const records = catalog.pluginsFor(["mine/sum", "omega/gcd"]);
  expect(() => catalog.requirePlugins(records, "This dataset")).not.toThrow();
  expect(() => DEFAULT_CATALOG.requirePlugins(records, "This dataset")).toThrow('--plugin "mine.mjs"');
});

test("a provider makes a task once, and only when it is used", () => {
  const provide = vi.fn(familyWith);
  const catalog = new Catalog({ entries: [], providers: [{ prefix: "many/", provide, list: () => [] }] });
  expect([catalog.has("many/a"), catalog.has("few/a"), catalog.provided]).toEqual([true, false, []]);
  expect(catalog.task("many/a")).toBe(catalog.task("many/a"));
  expect([provide.mock.calls, catalog.provided]).toEqual([[["many/a"]], ["many/a"]]);
});
