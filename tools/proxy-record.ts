/**
 * Does the small GPT's ranking of mixes carry over? It trains eight mixes for Occitan on larger models, and writes the
 * figures that are printed beside a proxy's advice. Finished runs are not trained again.
 *
 *   tsx tools/proxy-record.ts [larger] [smollm2] [--search runs/occitan-mix] [--input FOLDER] [--out FOLDER] [--jobs N]
 *
 * Without `--search`, the mixes are those on record, and a model that is not named keeps its figures.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Mix, MixSearch, rankCorrelation } from "@crosstrain/mixing";
import { measuredOf, type ProxyRecord, readResults, rounded } from "@crosstrain/results";
import { runStudy } from "@crosstrain/study";
import { range, sort } from "d3-array";
import { parse, stringify } from "yaml";

const RECORD = "packages/experiments/results/src/proxy-record.json";
const MIXES = 8;

interface Named {
  name: string;
}
const example = parse(readFileSync("examples/inflection/mix.yaml", "utf8")) as {
  target: Named;
  candidates: Named[];
  defaults: { sft: object; source: object };
};
const target = example.target.name;

const MODELS = {
  larger: {
    name: "a GPT ten times its size",
    base: (mix: Mix) => ({
      kind: "small-gpt",
      model: { layers: 4, width: 192 },
      train: [...new Set([target, ...Object.keys(mix)])],
      steps: 0,
      validate: [],
    }),
    sft: { ...example.defaults.sft, validate: [target], checkpoint: "best" },
  },
  smollm2: {
    name: "SmolLM2-135M",
    base: () => ({ kind: "model", model: "HuggingFaceTB/SmolLM2-135M" }),
    // With much fewer steps the pick solves next to no validation row. These take 13 CPU-minutes a mix.
    sft: { steps: 240, learningRate: 0.001, checkpoint: "last" },
  },
};

async function mixesDownTheRanking(folder: string): Promise<Mix[]> {
  const search = (await readResults(join(folder, "results.json"))).search!;
  const fit = new MixSearch(
    {
      sources: search.sources.map(({ source }) => ({ name: source })),
      targets: [{ metric: target, direction: "maximize" }],
    },
    search.runs.map(({ mix, measured }) => ({ mix, metrics: { [target]: measured } })),
  );
  const ranked = [
    search.mix,
    ...sort(
      search.runs.map(({ mix }) => mix),
      (mix) => -fit.predict(mix).mean,
    ),
  ];
  return range(MIXES).map((place) => ranked[Math.round((place * (ranked.length - 1)) / (MIXES - 1))]!);
}

const { values: flags, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    search: { type: "string" },
    input: { type: "string" },
    out: { type: "string", default: "runs/proxy-record" },
    jobs: { type: "string", default: "2" },
  },
});
const recorded = JSON.parse(readFileSync(RECORD, "utf8")) as ProxyRecord;
const mixes = flags.search ? await mixesDownTheRanking(flags.search) : (recorded.mixes as Mix[]);
const names = mixes.map((_, place) => `mix ${place + 1}`);
const byMix = (value: (mix: Mix, name: string) => unknown, suffix = ""): object =>
  Object.fromEntries(names.map((name, place) => [name + suffix, value(mixes[place]!, name)]));

/** By Fisher's transformation, with Bonett and Wright's variance for Spearman's coefficient. */
function intervalOf(correlation: number): { low: number; high: number } {
  const margin = 1.96 * Math.sqrt((1 + correlation ** 2 / 2) / (MIXES - 3));
  const [low, high] = [-margin, margin].map((shift) => rounded(Math.tanh(Math.atanh(correlation) + shift)));
  return { low: low!, high: high! };
}

const models: ProxyRecord["models"] = [];
for (const [key, { name: model, base, sft }] of Object.entries(MODELS)) {
  if (!flags.search && chosen.length > 0 && !chosen.includes(key)) {
    models.push(...recorded.models.filter((each) => each.model === model));
    continue;
  }
  const out = join(flags.out, key);
  mkdirSync(flags.out, { recursive: true });
  const study = {
    checkpoint: "last",
    tasks: Object.fromEntries(
      [example.target, ...example.candidates].map(({ name, ...keys }) => [name, keys]),
    ),
    defaults: { source: example.defaults.source, sft },
    bases: byMix(base, " base"),
    stages: byMix((train) => ({ kind: "sft", train })),
    conditions: byMix((_, name) => [`${name} base`, name]),
    evaluations: {
      test: { config: target, split: "test", maxNewTokens: 48 },
      loss: { config: target, split: "test", metric: "loss" },
    },
  };
  writeFileSync(`${out}.yaml`, stringify(study));
  const { results } = await runStudy({
    study: `${out}.yaml`,
    out,
    input: flags.input,
    jobs: Number(flags.jobs),
    threads: 1,
    onNotice: console.error,
  });
  const accuracies = results.conditions.map(({ scores }) => measuredOf(scores[0]!).mean);
  const agreement = rankCorrelation(accuracies, range(MIXES).reverse());
  const losses = results.conditions.map(({ scores }) => measuredOf(scores[1]!).mean);
  const byLoss = rankCorrelation(losses, range(MIXES));
  console.log(`${model}, in bits per byte:`, losses, { mean: rounded(byLoss), ...intervalOf(byLoss) });
  // Each mix stands against the first, which is the pick, and their intervals hold together.
  const best = results.comparisons.find(
    ({ treatment }) => treatment === names[accuracies.indexOf(Math.max(...accuracies))],
  );
  const { mean = 0, low = 0, high = 0 } = best?.difference ?? {};
  models.push({
    model,
    accuracies,
    agreement: { mean: rounded(agreement), ...intervalOf(agreement) },
    lost: { mean, low, high },
  });
}
writeFileSync(
  RECORD,
  `${JSON.stringify({ target: "Occitan inflection", mixes, models } satisfies ProxyRecord, null, 2)}\n`,
);
