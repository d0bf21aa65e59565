import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomStream } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import { measureCommand } from "./measure-command.ts";

const [CONDITIONS, SEEDS, PROBLEMS] = [5, 10, 10_000];

function* table(): Generator<string> {
  const random = randomStream(0, "bench")(0);
  yield "condition,seed,evaluation,id,score\n";
  for (let run = 0; run < CONDITIONS * SEEDS; run++) {
    const [arm, seed] = [run % CONDITIONS, Math.floor(run / CONDITIONS)];
    for (const evaluation of ["target", "guard"]) {
      const row = (_: unknown, id: number): string =>
        `arm-${arm},${seed},${evaluation},problem-${id},${Number(random.int(1, 100) <= 50 + arm)}\n`;
      yield Array.from({ length: PROBLEMS }, row).join("");
    }
  }
}

const folder = mkdtempSync(join(tmpdir(), "crosstrain-"));
try {
  const [file, page] = [join(folder, "scores.csv"), join(folder, "report.html")];
  await writeAtomic(file, table());
  measureCommand(
    "compare, a million scores in CSV, with the report",
    ["compare", file, "--control", "arm-0", "--guard", "guard", "--out", page],
    { targets: { seconds: "under 10", memory: "under 1,000" } },
  );
} finally {
  rmSync(folder, { recursive: true });
}
