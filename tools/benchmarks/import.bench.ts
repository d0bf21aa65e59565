import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomStream } from "@crosstrain/core";
import { importRows } from "@crosstrain/importers";
import { findTask } from "@crosstrain/rewards";
import { showFigure } from "./measure.ts";

const ROWS = 50_000;

const random = randomStream(0, "bench")(0);
const records = Array.from({ length: ROWS }, () => {
  const nums = [random.int(1, 50), random.int(1, 50), random.int(1, 50)] as const;
  return { nums, target: nums[0] * nums[1] + nums[2] };
});
const files = {
  "problems.csv": `nums,target\n${records.map(({ nums, target }) => `"${nums.join()}",${target}`).join("\n")}`,
  "problems.jsonl": records.map((record) => JSON.stringify(record)).join("\n"),
  "problems.json": JSON.stringify(records),
};

const folder = mkdtempSync(join(tmpdir(), "crosstrain-"));
try {
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text);
    const start = process.cpuUsage();
    const rows = importRows(findTask("countdown/answer"), [join(folder, name)], {
      onNote({ message }) {
        throw new Error(message);
      },
    });
    let count = 0;
    while (!(await rows.next()).done) count++;
    const { user, system } = process.cpuUsage(start);
    showFigure(
      `Countdown rows read and solved from ${name}`,
      (count * 1e6) / (user + system),
      "per CPU-second",
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
