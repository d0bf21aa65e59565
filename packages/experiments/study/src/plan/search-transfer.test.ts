import { productPath, readYaml } from "@crosstrain/files";
import { expect, test } from "vitest";
import { readStudy } from "./study-file.ts";

const { configs } = (await readYaml(productPath("datasets/recipes/search-transfer.yaml"))).value;
const { configs: later } = (await readYaml(productPath("datasets/recipes/notations.yaml"))).value;
const STUDIES = await Promise.all(
  ["", "-controls", "-colouring", "-futoshiki", "-tuning"].map((suffix) =>
    readStudy(`search-transfer${suffix}`),
  ),
);

test("only `dose` holds a full trace of 3-SAT, and no corpus holds one of colouring", () => {
  const holding = (wanted) =>
    Object.keys(configs).filter((name) => configs[name].corpus?.some(({ source }) => source === wanted));
  expect([holding("sat/trace"), holding("colouring/trace")]).toEqual([["dose"], []]);
});

test("no corpus holds a trace of futoshiki, and its `diverse` has the seven families that 3-SAT's has", () => {
  const sources = Object.values(later).flatMap(({ corpus = [] }) => corpus.map(({ source }) => source));
  expect(sources).not.toContain("futoshiki/trace");
  expect(later.diverse.corpus.slice(1)).toEqual(configs.diverse.corpus.slice(2));
});

test.each([0, 1])("every arm of every study has the same settings in stage %i", (place) => {
  const options = STUDIES.flatMap(({ conditions }) =>
    conditions.flatMap(({ stages }) => stages[place]?.settings.options ?? []),
  );
  expect(options).toHaveLength(place === 0 ? 24 : 12);
  expect(new Set(options.map((each) => JSON.stringify(each))).size).toBe(1);
});
