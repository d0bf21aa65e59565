import { percent } from "@crosstrain/core";
import type { ScoreSummary } from "@crosstrain/rewards";
import { print, printTable } from "../terminal.ts";

const REASONS_SHOWN = 4;

function passAtKCell({ passAtK, problems }: ScoreSummary, k: number): string {
  const rate = passAtK.find((each) => each.k === k);
  if (!rate) return "-";
  return percent(rate.value) + (rate.problems < problems ? ` (of ${rate.problems})` : "");
}

/** `asked` are the k of pass@k that get a column even where no problem has so many samples. */
export async function printSummaries(summaries: ScoreSummary[], asked: number[] = []): Promise<void> {
  const found = summaries.flatMap(({ passAtK }) => passAtK.map(({ k }) => k));
  const ks = [...new Set([...asked, ...found])].filter((k) => k > 1).sort((a, b) => a - b);
  const anyGreedy = summaries.some(({ mode }) => mode === "greedy");
  const anyCutOff = summaries.some(({ cutOff }) => cutOff > 0);
  const heading = ["Task", "Level", ...(anyGreedy ? ["Mode"] : [])];
  const naming = ({ task, level, mode }: ScoreSummary): string[] => [
    task,
    level ?? "-",
    ...(anyGreedy ? [mode ?? "-"] : []),
  ];
  await printTable(
    [
      ...heading,
      "Problems",
      "Rollouts",
      "pass@1",
      "95% interval",
      ...(anyCutOff ? ["Cut off"] : []),
      ...ks.map((k) => `pass@${k}`),
      "Signal",
    ],
    summaries.map((summary) => [
      ...naming(summary),
      summary.problems,
      summary.rollouts,
      percent(summary.passAt1.value),
      `${percent(summary.passAt1.low)} to ${percent(summary.passAt1.high)}`,
      ...(anyCutOff ? [percent(summary.cutOff / summary.rollouts)] : []),
      ...ks.map((k) => passAtKCell(summary, k)),
      percent(summary.signalShare),
    ]),
  );
  await print("\nSignal is the share of problems whose rollouts differ in score, which GRPO needs to learn.");
  if (anyCutOff)
    await print(
      "Cut off is the share of rollouts that stopped at the token limit. More tokens may raise pass@1.",
    );

  const failing = summaries.filter(({ reasons }) => reasons.length > 0);
  if (failing.length === 0) return;
  await print("");
  await printTable(
    [...heading, "Commonest reasons for less than full marks"],
    failing.map((summary) => [
      ...naming(summary),
      summary.reasons
        .slice(0, REASONS_SHOWN)
        .map(({ reason, count }) => `${reason} ${percent(count / summary.rollouts)}`)
        .join(", "),
    ]),
  );
}
