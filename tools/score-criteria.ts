/** Holds the advisor's criteria against each committed pair of tasks that has step labels and a control without the auxiliary. */
import { join } from "node:path";
import { adviseFromData, type CandidateAdvice } from "@crosstrain/advisor";
import { meanOf, measuredOf, readResults } from "@crosstrain/results";
import { prepareStudy } from "@crosstrain/study";

/** Between the Y-graph's one way, which never joins, and its 20, which sometimes do. */
const ENOUGH_WAYS = 10;
/** An auxiliary helped if it is ahead of the control on this share of the seeds. */
const AHEAD = 0.8;
const ROWS = 2000;

interface Pair {
  /** Its data, and the results of the treatment. */
  study: string;
  target: string;
  trainedOn: string[];
  candidate: string;
  treatment: string;
  control: string;
  /** Where the control ran, if in another study. */
  controlIn?: string;
  evaluation: string;
}

const yGraph = (gap: number, ways: number): Pair => ({
  study: "y-graph",
  target: "b",
  trainedOn: [`b-gap-${gap}`],
  candidate: `a-${ways}`,
  treatment: `Gap ${gap}, ${ways} ${ways === 1 ? "way" : "ways"}`,
  control: "B alone",
  evaluation: "b",
});

const search = (arm: string, study = "search-transfer"): Pair => ({
  study,
  target: "sat-trace-misleading",
  trainedOn: ["no-dfs:sat/snippet"],
  candidate: arm,
  treatment: `${arm}/sat-only`,
  control: "no-dfs/sat-only",
  controlIn: "search-transfer",
  evaluation: "sat-misleading",
});

const omega = (study: string, level: string): Pair => ({
  study,
  target: "comp-easy",
  trainedOn: ["comp-easy"],
  candidate: `gcd-${level}`,
  treatment: `Comp easy + GCD ${level}`,
  control: "Comp easy",
  evaluation: "comp-easy",
});

const asynchow = (study: string): Pair => ({
  study,
  target: "nl",
  trainedOn: ["nl"],
  candidate: "graph",
  treatment: "Graph + NL (full)",
  control: "NL-only",
  evaluation: "nl",
});

const matrixRow = (target: string, candidates: string[]): Pair[] =>
  candidates.map((candidate) => ({
    study: `matrix/${target}`,
    target,
    trainedOn: [target],
    candidate,
    treatment: `50% ${candidate}`,
    control: `${target} alone`,
    evaluation: `${target} (test)`,
  }));

const PAIRS: Pair[] = [
  ...[1, 20].map((ways) => yGraph(1, ways)),
  ...[1, 20, 120].map((ways) => yGraph(3, ways)),
  yGraph(5, 20),
  ...["with-dfs", "diverse"].map((arm) => search(arm)),
  ...["own-symbols", "one-family"].map((arm) => search(arm, "search-transfer-controls")),
  ...["omega-small", "omega-gap"].flatMap((study) => ["easy", "hard"].map((level) => omega(study, level))),
  ...["asynchow-small", "asynchow-gap"].map(asynchow),
  ...matrixRow("maze", ["big-maze", "maze-trace", "gcd", "plans"]),
  ...matrixRow("comp", ["hard-comp", "gcd", "plans"]),
  ...matrixRow("matching", ["big-matching", "exact-cover", "plans"]),
];

const CRITERIA: Record<string, (advice: CandidateAdvice) => boolean> = {
  "The paper's": ({ verdict }) => verdict === "meets-criteria",
  "With variety": ({ verdict, waysIn = 0 }) => verdict === "meets-criteria" && waysIn >= ENOUGH_WAYS,
  "Never helps": () => false,
};

async function scoresOf(study: string, condition: string, evaluation: string): Promise<Map<number, number>> {
  const { conditions } = await readResults(`datasets/results/${study}.json`);
  const { scores } = conditions.find(({ name }) => name === condition)!;
  const { bySeed } = measuredOf(scores.find((score) => score.evaluation === evaluation)!);
  return new Map(bySeed.map(({ seed, value }) => [seed, value]));
}

const [runs = "datasets/runs"] = process.argv.slice(2);
const right = new Map(Object.keys(CRITERIA).map((name) => [name, 0]));
for (const { study, treatment, control, controlIn = study, evaluation, candidate, ...names } of PAIRS) {
  const { data } = await prepareStudy({
    study: `datasets/studies/${study}.yaml`,
    out: join(runs, controlIn),
  });
  const { candidates } = await adviseFromData({
    ...names,
    candidates: [candidate],
    dataset: data.dataset.folder,
    catalog: data.catalog,
    count: ROWS,
  });
  const advice = candidates[0]!;
  const without = await scoresOf(controlIn, control, evaluation);
  const gains = [...(await scoresOf(study, treatment, evaluation))].map(
    ([seed, score]) => score - without.get(seed)!,
  );
  const ahead = gains.filter((gain) => gain > 0).length;
  const helped = ahead >= AHEAD * gains.length;
  for (const [name, meets] of Object.entries(CRITERIA))
    right.set(name, right.get(name)! + Number(meets(advice) === helped));
  console.log(
    `${study}, ${treatment}: ${advice.verdict}, ${advice.waysIn ?? 0} ways in; ` +
      `${(100 * meanOf(gains)).toFixed(1)} points, ahead on ${ahead} of ${gains.length} seeds`,
  );
}
for (const [name, count] of right) console.log(`${name}: right in ${count} of ${PAIRS.length}`);
