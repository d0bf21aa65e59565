import { productPath, readYaml } from "@crosstrain/files";
import { expect, test } from "vitest";
import { readStudy } from "./study-file.ts";

const { configs } = (await readYaml(productPath("datasets/recipes/search-transfer.yaml"))).value;
const STUDIES = await Promise.all(
  ["", "-controls", "-colouring", "-tuning"].map((suffix) => readStudy(`search-transfer${suffix}`)),
);

test("only `dose` holds a full trace of 3-SAT, and no corpus holds one of colouring", () => {
  const holding = (wanted) =>
    Object.keys(configs).filter((name) => configs[name].corpus?.some(({ source }) => source === wanted));
  expect([holding("sat/trace"), holding("colouring/trace")]).toEqual([["dose"], []]);
});

test.each([0, 1])("every arm of every study has the same settings in stage %i", (place) => {
  const options = STUDIES.flatMap(({ conditions }) =>
    conditions.flatMap(({ stages }) => stages[place]?.settings.options ?? []),
  );
  expect(options).toHaveLength(place === 0 ? 20 : 10);
  expect(new Set(options.map((each) => JSON.stringify(each))).size).toBe(1);
});
