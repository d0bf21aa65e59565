/** A study's whole way from a chat file to clean rows: reading, storing, and the search for 1,000 held-out problems. */
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomStream } from "@crosstrain/core";
import { prepareStudy } from "@crosstrain/study";
import { showFigure } from "./measure.ts";

const HELD_OUT = 1000;
const ONE_LEAK_IN = 1000;
const BLOCK = 10_000;
const WORDS =
  "the a how many has buys sells and of each more than pears boxes trains hours left shop town".split(" ");
const STUDY = {
  tasks: { target: { test: "held.jsonl" } },
  bases: { base: { kind: "small-gpt", train: "train.jsonl", validate: [] } },
  conditions: { base: ["base"] },
  evaluations: { held: { config: "target", split: "test" } },
};

function line(stream: string, index: number): string {
  const random = randomStream(0, stream)(index);
  const words = (count: number): string =>
    Array.from({ length: count }, (_, at) =>
      at % 6 === 5 ? random.int(1, 999) : WORDS[random.int(0, WORDS.length - 1)],
    ).join(" ");
  const messages = [
    { role: "user", content: `Solve this problem. ${words(random.int(20, 50))}?` },
    { role: "assistant", content: `${words(random.int(20, 50))}.\n#### ${random.int(1, 999)}` },
  ];
  return `${JSON.stringify({ messages })}\n`;
}

for (const rows of [250_000, 1_000_000]) {
  const folder = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
  try {
    const [study, train] = [join(folder, "study.yaml"), join(folder, "train.jsonl")];
    writeFileSync(study, JSON.stringify(STUDY));
    writeFileSync(
      join(folder, "held.jsonl"),
      Array.from({ length: HELD_OUT }, (_, at) => line("held", at)).join(""),
    );
    const trainLine = (at: number): string =>
      at % ONE_LEAK_IN === 0 ? line("held", at / ONE_LEAK_IN) : line("train", at);
    for (let first = 0; first < rows; first += BLOCK)
      appendFileSync(train, Array.from({ length: BLOCK }, (_, at) => trainLine(first + at)).join(""));
    const [start, began] = [process.cpuUsage(), performance.now()];
    const { contamination } = await prepareStudy({ study, out: join(folder, "out") });
    const { user, system } = process.cpuUsage(start);
    const name = `${rows.toLocaleString("en-US")} rows, ${Math.round(statSync(train).size / 1e6)} MB`;
    showFigure(`${name}: wall time`, (performance.now() - began) / 1000, "s", "60 s a million");
    showFigure(`${name}: CPU time`, (user + system) / 1e6, "s");
    showFigure(`${name}: peak memory`, process.resourceUsage().maxRSS / 1000, "MB", "under 1,000 MB");
    showFigure(`${name}: leaks removed`, contamination.sources[0]!.removed, `of ${rows / ONE_LEAK_IN}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
