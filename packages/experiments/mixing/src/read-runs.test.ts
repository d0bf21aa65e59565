import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { readMixes, readRuns } from "./index.ts";

function saved(...texts) {
  const folder = tempFolder();
  return texts.map((text, i) => {
    writeFileSync(join(folder, `${i}.csv`), text.replaceAll(" / ", "\n"));
    return join(folder, `${i}.csv`);
  });
}

const read = (texts, options) => readRuns(saved(...texts), { metrics: ["loss"], ...options });
const SHARES = "run,web,code / x,0.25,0.75 / y,1,0 / z,0.5,0.5";
const METRICS = "run,loss / x,3.5 / y,2.25 / z,3";

test.each([
  [
    "RegMix's files",
    ["index,web,code / 1,0.25,0.75 / 2,1,0 / 3,0.5,0.5", "index,loss / 3,3 / 1.0,3.5 / 2,2.25"],
  ],
  [
    "Olmix's files",
    [
      ",run,name,index,web,code / 0,x,a,0,0.25,0.75 / 1,y,b,1,1,0 / 2,z,c,2,0.5,0.5",
      ",run_id,index,web,loss / 0,z,0,9,3 / 1,y,1,8,2.25 / 2,x,2,7,3.5",
    ],
  ],
  ["the metrics first", [METRICS, SHARES]],
  ["a key of the user's own", [SHARES.replace("run", "trial"), METRICS.replace("run", "trial")]],
  [
    "one table with other numbers",
    [
      "lr,web,code,acc,loss,tokens / 0.001,0.25,0.75,0.4,3.5,900 / 0.001,1,0,0.7,2.25,900 / 0.001,0.5,0.5,0.1,3,900",
    ],
  ],
  ["shares among the metrics", ["code,acc,Loss,web / 0.75,0.4,3.5,0.25 / 0,0.7,2.25,1 / 0.5,0.1,3,0.5"]],
  ["percentages and blanks", ["run,web,code / x,25,75 / y,100, / z,50,50", METRICS]],
  ["percent signs", ["run,web,code / x,25%,75 % / y,100%,0% / z,50%,50%", METRICS]],
  ["rounded shares", ["run,web,code / x,0.249,0.747 / y,0.999,0 / z,0.501,0.501", METRICS]],
  ["a column of totals", ["run,web,code,total / x,0.25,0.75,1 / y,1,0,1 / z,0.5,0.5,1", METRICS]],
  [
    "a title, decimal commas and a mean",
    ["My runs / run;web;code;loss / x;0,25;0,75;3,500 / y;1;0;2,25 / z;0,5;0,5;3 / Mean;0,58;0,42;2,9"],
  ],
  [
    "JSON Lines",
    ['{"web":0.25,"code":0.75,"loss":3.5} / {"web":1,"loss":2.25} / {"web":0.5,"code":0.5,"loss":3}'],
  ],
  [
    "counts that are named",
    ['run,web,code / x,"1,000","3,000" / y,7.0,0 / z,2,2', METRICS],
    { sources: ["web", "co*"] },
  ],
])("reads %s", async (_, texts, options) => {
  const { runs } = await read(texts, options);
  const rows = runs.map(({ mix, metrics }) => [Object.values(metrics)[0], mix]).sort((a, b) => a[0] - b[0]);
  const mix = (web) => ({ web: expect.closeTo(web, 9), code: expect.closeTo(1 - web, 9) });
  expect(rows).toEqual([
    [2.25, mix(1)],
    [3, mix(0.5)],
    [3.5, mix(0.25)],
  ]);
});

test("keeps repeats, and names the rows that it leaves out", async () => {
  const { runs, notes } = await read([SHARES, "run,loss / x,3.5 / x,3.6 / y,NaN / w,1"]);
  expect(runs.map(({ metrics }) => metrics.loss)).toEqual([3.5, 3.6]);
  expect(notes).toEqual([
    expect.stringMatching(/0.csv: left out 1 row with no match in .*\(line 4\)/),
    expect.stringMatching(/1.csv: left out 1 row with no match in .*\(line 5\)/),
    expect.stringContaining('no value for "loss" (line 4)'),
  ]);
});

test("leaves out a run that diverged", async () => {
  const rows = Array.from({ length: 20 }, (_, i) => `${i / 20},${1 - i / 20},${i === 7 ? 90 : 3 + i / 20}`);
  const { runs, notes } = await read([["C,C++,loss", ...rows].join("\n")], { minimized: ["loss"] });
  expect(runs).toHaveLength(19);
  expect(notes).toEqual([expect.stringMatching(/diverged.*line 9/)]);
});

test.each([
  [[SHARES.replace("0.75", "0.45"), METRICS], ":2: The shares add up to 0.7"],
  [[SHARES.replace("1,0", "1.1,-0.1"), METRICS], ':3: The share of "code" is below 0'],
  [[SHARES, METRICS.replace("3.5", "3.5x")], ':2: "3.5x" under "loss" is not a number'],
  [[SHARES, "run;loss / x;3,500"], "could be read in two ways"],
  [[SHARES, METRICS.replace("loss", "val_loss")], 'Did you mean "val_loss"'],
  [[SHARES, "loss / 1 / 2 / 3"], "No column names the runs"],
  [[SHARES, "run,loss / p,1"], 'No value of "run"'],
  [[`${SHARES} / x,0,1`, METRICS], 'Run "x" has other shares on line 2'],
  [[SHARES, "run,step,loss / x,1,4 / x,2,3"], "several steps"],
  [["web,web,loss / 0.5,0.5,1"], 'two columns are named "web"'],
  [["web,code,loss / 3,4,1 / 9,2,2"], "name them with --sources"],
  [["web,code,loss"], "holds no rows"],
])("refuses a table that it cannot trust %#", async (texts, message) => {
  await expect(read(texts)).rejects.toThrow(message);
});

test("mixes to predict go by the names of their columns", async () => {
  const runs = await read([SHARES, METRICS]);
  const [rounded, reordered, unknown] = saved(
    "web,code / 1,0.002",
    "Code,index,web / 10,1,90",
    "web,math / 0.99,0.01",
  );
  expect(await readMixes(reordered, runs)).toEqual([{ web: 0.9, code: 0.1 }]);
  expect((await readMixes(rounded, runs))[0].code).toBeCloseTo(0.002, 4);
  await expect(readMixes(unknown, runs)).rejects.toThrow('no run has the source "math"');
});
