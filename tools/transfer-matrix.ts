/** Runs the studies and probes of the transfer matrix, and writes it with its figure. Finished seeds are not trained again. */
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  adviseFromData,
  type MeasuredPair,
  parseTransferMatrix,
  TRANSFER_MATRIX_FILE,
  TRANSFER_MATRIX_VERSION,
} from "@crosstrain/advisor";
import { readYaml } from "@crosstrain/files";
import {
  predictedStudy,
  probedTasks,
  SMALL_GPT_DEFAULTS,
  takeReadings,
  type TaskChoice,
} from "@crosstrain/probe";
import { buildReport } from "@crosstrain/report";
import { rounded, steadyInterval } from "@crosstrain/results";
import { prepareStudy, runStudy } from "@crosstrain/study";

const DESIGN_TARGETS = ["spelling", "sums", "maze"];
const HELD_OUT_TARGETS = ["sorting", "comp", "matching"];
const OVERLAP_ROWS = 500;
const FIGURE = "transfer-matrix.svg";

const [runs = "datasets/runs/matrix"] = process.argv.slice(2);
const predicted = predictedStudy("the small GPT (0.2 million parameters)", SMALL_GPT_DEFAULTS.steps);
const size = { steps: predicted.probeSteps, problems: SMALL_GPT_DEFAULTS.count };
const onNotice = (message: string): void => console.error(message);

function trigramsOf(text: string): string[] {
  const pieces = text.match(/\p{L}+|\S/gu) ?? [];
  return pieces.slice(2).map((_, place) => pieces.slice(place, place + 3).join(" "));
}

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

  const file = (await readYaml(study)).value as { target: TaskChoice; auxiliaries: TaskChoice[] };
  const [target, ...candidates] = probedTasks(file.target, file.auxiliaries);
  const { readings } = await takeReadings({ target }, candidates, size, join(runs, "probe", name), {
    onNotice,
  });

  const { data } = await prepareStudy({ study, out });
  const trigrams = async (config: string): Promise<string[]> =>
    (await data.rows(config, "train"))
      .slice(0, OVERLAP_ROWS)
      .flatMap(({ prompt, solution }) => trigramsOf(`${prompt.at(-1)!.content} ${solution}`));
  const wanted = await trigrams(name);
  const labelled = await adviseFromData({
    target: name,
    candidates: candidates.map((candidate) => candidate.name),
    dataset: data.dataset.folder,
    catalog: data.catalog,
  });

  const pairs: MeasuredPair[] = [];
  for (const [place, { name: candidate }] of candidates.entries()) {
    const { confirmation } = results.sweeps!.find((sweep) => sweep.name === `Share of ${candidate}`)!;
    const { control, evaluation, difference } = results.comparisons.find(
      (found) => found.name === confirmation,
    )!;
    const { scores } = results.conditions.find((condition) => condition.name === control)!;
    const held = new Set(await trigrams(candidate));
    pairs.push({
      target: name,
      candidate,
      heldOut: HELD_OUT_TARGETS.includes(name),
      alone: scores.find((score) => score.evaluation === evaluation)!.accuracy.mean,
      effect: {
        mean: difference.mean,
        ...steadyInterval(difference),
        bySeed: difference.bySeed.map(({ value }) => value),
      },
      reading: readings[place]!,
      overlap: rounded(wanted.filter((trigram) => held.has(trigram)).length / wanted.length),
      labelVerdict: labelled.candidates.find(({ task }) => task === candidate)!.verdict,
    });
  }
  return pairs;
}

const pairs: MeasuredPair[] = [];
for (const name of [...DESIGN_TARGETS, ...HELD_OUT_TARGETS]) pairs.push(...(await pairsOf(name)));
const matrix = parseTransferMatrix({
  format: "crosstrain-transfer-matrix",
  formatVersion: TRANSFER_MATRIX_VERSION,
  study: predicted,
  pairs,
});
writeFileSync(TRANSFER_MATRIX_FILE, `${JSON.stringify(matrix, null, 1)}\n`);
writeFileSync(join("docs/figures", FIGURE), (await buildReport(TRANSFER_MATRIX_FILE)).figures[FIGURE]!);
