/** Runs the studies of the transfer matrix, and writes it with its figure. Finished seeds are not trained again. */
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  adviseFromData,
  type MeasuredPair,
  parseTransferMatrix,
  TRANSFER_MATRIX_FILE,
  TRANSFER_MATRIX_VERSION,
} from "@crosstrain/advisor";
import { buildReport } from "@crosstrain/report";
import { prepareStudy, runStudy } from "@crosstrain/study";

const TARGETS = ["spelling", "sums", "maze", "sorting", "comp", "matching"];
const STUDY = { model: "the small GPT (0.2 million parameters)", steps: 2000, share: 0.5 };
const FIGURE = "transfer-matrix.svg";

const [runs = "datasets/runs/matrix"] = process.argv.slice(2);
const onNotice = (message: string): void => console.error(message);

async function pairsOf(name: string): Promise<MeasuredPair[]> {
  const study = `datasets/studies/matrix/${name}.yaml`;
  const [kept, out] = [`datasets/results/matrix/${name}.json`, join(runs, name)];
  const { results, resultsFile } = await runStudy({
    study,
    out,
    merge: existsSync(kept) ? [kept] : [],
    onNotice,
  });
  copyFileSync(resultsFile, kept);

  const candidates = results.sweeps!.map((sweep) => sweep.name.replace("Share of ", ""));
  const { data } = await prepareStudy({ study, out });
  const labelled = await adviseFromData({
    target: name,
    candidates,
    dataset: data.dataset.folder,
    catalog: data.catalog,
  });

  const pairs: MeasuredPair[] = [];
  for (const candidate of candidates) {
    const { confirmation } = results.sweeps!.find((sweep) => sweep.name === `Share of ${candidate}`)!;
    const { control, evaluation, difference } = results.comparisons.find(
      (found) => found.name === confirmation,
    )!;
    const { scores } = results.conditions.find((condition) => condition.name === control)!;
    pairs.push({
      target: name,
      candidate,
      alone: scores.find((score) => score.evaluation === evaluation)!.accuracy!.mean,
      effect: {
        mean: difference.mean,
        low: difference.low,
        high: difference.high,
        bySeed: difference.bySeed.map(({ value }) => value),
      },
      labelVerdict: labelled.candidates.find(({ task }) => task === candidate)!.verdict,
    });
  }
  return pairs;
}

const pairs: MeasuredPair[] = [];
for (const name of TARGETS) pairs.push(...(await pairsOf(name)));
const matrix = parseTransferMatrix({
  format: "crosstrain-transfer-matrix",
  formatVersion: TRANSFER_MATRIX_VERSION,
  study: STUDY,
  pairs,
});
writeFileSync(TRANSFER_MATRIX_FILE, `${JSON.stringify(matrix, null, 1)}\n`);
writeFileSync(join("docs/figures", FIGURE), (await buildReport(TRANSFER_MATRIX_FILE)).figures[FIGURE]!);
