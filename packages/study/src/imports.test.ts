import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const HOME = import.meta.dirname;

test("no file imports itself by way of others, not even for a type", () => {
  const files = readdirSync(HOME, { recursive: true }).filter((file) =>
    /(?<!test|test-support)\.ts$/.test(file),
  );
  const importsOf = (file) =>
    [...readFileSync(join(HOME, file), "utf8").matchAll(/from "(\.[^"]+)"/g)].map(([, path]) =>
      join(dirname(file), path),
    );
  const cleared = new Set();
  const circleFrom = (file, trail) => {
    if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file];
    if (cleared.has(file)) return [];
    const circle = importsOf(file)
      .map((next) => circleFrom(next, [...trail, file]))
      .find(({ length }) => length > 0);
    cleared.add(file);
    return circle ?? [];
  };
  expect(files.length).toBeGreaterThan(40);
  expect(files.flatMap((file) => circleFrom(file, []))).toEqual([]);
});
