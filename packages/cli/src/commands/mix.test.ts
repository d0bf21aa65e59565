import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const cwd = tempFolder("file");
const save = (name, ...lines) => writeFileSync(join(cwd, name), lines.join("\n"));
const mix = (flags) => runCli(["mix", "--runs", "shares.csv", "metrics.csv", ...flags.split(" ")], { cwd });

const lossOf = (web, code) => 9 - 4 * Math.sqrt(web) - 3 * Math.sqrt(code);
const GRID = [0, 1, 2, 3, 4].flatMap((web) =>
  Array.from({ length: 5 - web }, (_, code) => [web / 4, code / 4, (4 - web - code) / 4]),
);
save("shares.csv", "run,web,code,spam", ...GRID.map((shares, i) => `r${i},${shares}`));
save("metrics.csv", "run,loss,chat", ...GRID.map(([web, code], i) => `r${i},${lossOf(web, code)},${web}`));
save("mixes.csv", "code,web", "0.4,0.6", "0.8,0.2");

test("prints the best mix under a cap on epochs, the next runs and predictions", () => {
  const { stdout, stderr } = mix(
    "--minimize loss --size code=10 --run-size 100 --max-epochs 2 --next 2 --predict mixes.csv --json",
  );
  const advice = JSON.parse(stdout);
  expect(stderr).toBe("");
  expect(advice.mix).toEqual({ web: expect.closeTo(0.8, 2), code: expect.closeTo(0.2, 2), spam: 0 });
  expect(advice.next.map(({ code }) => code <= 0.2)).toEqual([true, true]);
  for (const [i, loss] of [lossOf(0.6, 0.4), lossOf(0.2, 0.8)].entries()) {
    expect(advice.predicted[i].mean).toBeCloseTo(loss, 1);
    expect(advice.predicted[i].low).toBeLessThan(loss);
    expect(advice.predicted[i].high).toBeGreaterThan(loss);
  }
});

test("fails when no mix keeps a guard", () => {
  const { status, stdout } = mix("--minimize loss --guard chat>=2");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^The best mix to minimize loss, from 15 runs.*\nGuard chat >= 2 is not kept/);
});

test("refuses a cap on a source that the table lacks", () => {
  expect(mix("--minimize loss --max-share math=0.1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"math" is not a source'),
  });
});
