import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { readCurves } from "./curves.ts";

test("a long curve becomes means of neighbours, and a repeated step or a torn line does no harm", async () => {
  const file = join(tempFolder(), "metrics.jsonl");
  const line = (step, metrics) => JSON.stringify({ step, metrics });
  const losses = Array.from({ length: 400 }, (_, index) => line(index + 1, { loss: index + 1 }));
  writeFileSync(
    file,
    [line(1, { loss: 999 }), '{"step":2,"met', ...losses, line(400, { check: 0.5 })].join("\n"),
  );
  const [loss, check] = await readCurves(file);
  expect(loss.steps).toHaveLength(40);
  expect([loss.steps[0], loss.values[0], loss.steps[39], loss.values[39]]).toEqual([10, 5.5, 400, 395.5]);
  expect(check).toEqual({ metric: "check", steps: [400], values: [0.5] });
});
