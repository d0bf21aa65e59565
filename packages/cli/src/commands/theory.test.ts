import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const theory = (flags, ...more) => runCli(["theory", ...flags.split(" "), ...more]);

test("counts the covered steps when A's horizon stops short of the goal", () => {
  const { stdout } = theory(
    "--vertices 20 --alpha 0.8 --path-a 6 --path-b 7 --trunk 4 --horizon-a 4 --horizon-b 3 --json",
  );
  const { success, regime } = JSON.parse(stdout);
  expect(regime).toBe("partial-gain");
  expect(success.joint / (0.8 ** 5 / 20 ** 2)).toBeCloseTo(1, 12);
  expect(success.target / (0.8 ** 3 / 20 ** 4)).toBeCloseTo(1, 12);
  expect(success.auxiliary / (0.8 ** 2 / 20 ** 5)).toBeCloseTo(1, 12);
});

test("prints the answer first, and probabilities too small for a float", () => {
  const { stdout } = theory("--vertices 10000 --alpha 0.1 --path-a 500 --path-b 600 --trunk 400");
  expect(stdout).toMatch(/^Adding A multiplies success on B by 1e1200\.\nRegime: joint-dominance/);
  expect(stdout).toContain("start → B ×200 → A ×400 → goal");
  expect(stdout).toMatch(/B alone +200 of 600 +1e-1800 /);
});

test("says so when the teacher is worse than a guess", () => {
  expect(theory("--alpha 0.002").stdout).toMatch(/^Adding A divides success on B by 1,000:/);
});

test.each([
  ["--vertices 10", "it needs 12"],
  ["--trunk 7", "longer than path A"],
  ["--alpha 1", "above 0 and below 1"],
  ["--horizon-b -1", "a whole number of 0 or more"],
])("refuses %s with the reason", (flags, reason) => {
  expect(theory(flags)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
});

test("writes its two figures", () => {
  const folder = tempFolder();
  expect(theory("--steps 1000 --out", folder).status).toBe(0);
  for (const name of ["convergence.svg", "regimes.svg"]) {
    expect(readFileSync(join(folder, name), "utf8")).toContain("<svg");
  }
});
