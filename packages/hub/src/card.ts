import type { ProblemRow } from "@crosstrain/core";
import {
  type DatasetRow,
  isProblemRow,
  type Manifest,
  type ManifestConfig,
  manifestEntries,
} from "@crosstrain/dataset";
import { stringify } from "yaml";

export interface CardFacts {
  repo: string;
  manifest: Manifest;
  license: string;
  /** One row of each task or corpus source that the dataset holds. */
  samples: DatasetRow[];
}

const plain = (text: string): string => text.replace(/[\\`*_[\]<>|#!&$~]/g, "\\$&").replace(/\s+/g, " ");
const count = (value: number | undefined): string => value?.toLocaleString("en-US") ?? "";

/** The fence outruns any backticks in the text. */
function fenced(language: string, text: string): string {
  const fence = "`".repeat(
    (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1,
  );
  return `${fence}${language}\n${text}\n${fence}`;
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** There is no `dataset_info`: loaders enforce it, and the Parquet files already say all that it would. */
function frontMatter({ manifest, license }: CardFacts): string {
  const configs = Object.entries(manifest.configs).map(([name, { splits }]) => ({
    config_name: name,
    data_files: Object.entries(splits).map(([split, { files }]) => ({
      split,
      path: files.map(({ path }) => path),
    })),
  }));
  const metadata = {
    license,
    language: ["en"],
    task_categories: ["text-generation"],
    tags: ["crosstrain", "reasoning"],
    configs,
  };
  // Quoted, a config named `no` or `1_0` stays text for a YAML 1.1 reader.
  return `---\n${stringify(metadata, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 })}---`;
}

function sourcesOf({ splits }: ManifestConfig): string {
  const sources = Object.values(splits).flatMap(({ parts }) => parts.map(({ source }) => source));
  return [...new Set(sources)].map(plain).join(", ");
}

function sizes({ manifest }: CardFacts): string[] {
  const rows = Object.entries(manifest.configs).map(([name, config]) => {
    const { train, validation, test } = config.splits;
    return [`\`${name}\``, sourcesOf(config), count(train?.rows), count(validation?.rows), count(test?.rows)];
  });
  const hasImports = Object.values(manifest.configs).some(({ imported }) => imported);
  return [
    "## Configs",
    table(["Config", "Holds", "train", "validation", "test"], rows),
    "A generated problem's split follows from a hash of the problem, so no test problem stands in any config's training rows." +
      (hasImports
        ? " Imported problems keep their source's split; `manifest.json` lists their repeats and overlaps."
        : ""),
  ];
}

function baselines({ manifest }: CardFacts): string[] {
  const rows = manifestEntries(manifest)
    .filter(({ split }) => split === "test")
    .flatMap(({ name, entry }) =>
      entry.parts.flatMap(({ source, level = "", baselines: rules }) => {
        const scores = Object.entries(rules).map(
          ([rule, accuracy]) => `${plain(rule)} ${(accuracy * 100).toFixed(1)}%`,
        );
        return scores.length > 0 ? [[`\`${name}\``, `${plain(source)} ${level}`, scores.join(", ")]] : [];
      }),
    );
  if (rows.length === 0) return [];
  return [
    "## No-skill baselines",
    "What rules that need no skill score on each test split.",
    table(["Config", "Task", "Accuracy"], rows),
  ];
}

function problemSample({ prompt, solution, reward_model: reward }: ProblemRow): string {
  return `${prompt.map(({ content }) => content).join("\n")}\n\nSolution:\n${solution}\n\nGround truth: ${reward.ground_truth}`;
}

function samples(facts: CardFacts): string[] {
  return [
    "## Samples",
    ...facts.samples.flatMap((row) =>
      isProblemRow(row)
        ? [`A problem of ${plain(row.data_source)}:`, fenced("text", problemSample(row))]
        : [`A document of ${plain(row.source)}:`, fenced("text", row.text)],
    ),
  ];
}

function usage({ repo, manifest }: CardFacts): string[] {
  const places = manifestEntries(manifest);
  const problems = places.filter(({ config }) => config.kind === "problems");
  const { name, split, entry, config } =
    problems.find((place) => place.split === "train") ?? problems[0] ?? places[0]!;
  const load = `dataset = load_dataset("${repo}", "${name}", split="${split}")`;
  if (problems.length === 0)
    return ["## Use", fenced("python", `from datasets import load_dataset\n\n${load}`)];
  const files = ({ files: shards }: typeof entry): string =>
    `"[${shards.map(({ path }) => `'data/${path}'`).join(",")}]"`;
  const trl = `from crosstrain_rewards import trl_reward
from datasets import load_dataset
from trl import GRPOTrainer

${load}
GRPOTrainer(model="Qwen/Qwen2.5-1.5B-Instruct", reward_funcs=trl_reward, train_dataset=dataset).train()`;
  const verl = `hf download ${repo} --repo-type dataset --local-dir data
python -m verl.trainer.main_ppo \\
  algorithm.adv_estimator=grpo \\
  data.train_files=${files(entry)} \\
  data.val_files=${files(config.splits.validation ?? config.splits.test ?? entry)} \\
  reward.custom_reward_function.path=pkg://crosstrain_rewards \\
  reward.custom_reward_function.name=compute_score  # and your model's settings`;
  return [
    "## Use",
    "The reward is `crosstrain_rewards`: in a checkout of crosstrain, `pip install ./packages/rewards-python`. With TRL:",
    fenced("python", trl),
    "With verl:",
    fenced("sh", verl),
  ];
}

function provenance({ manifest, license }: CardFacts): string[] {
  const imported = Object.entries(manifest.configs).filter(([, config]) => config.imported);
  const credits = imported.map(
    ([name, config]) => `- \`${name}\`: ${plain(config.credits.join(" ")) || "no credit was recorded."}`,
  );
  return [
    "## Rebuilding",
    `${plain(manifest.generator)} built this with seed ${manifest.seed}. The manifest holds the recipe and every file's hash:`,
    fenced(
      "sh",
      `npx crosstrain verify .\nnpx crosstrain build manifest.json --out rebuilt${imported.length > 0 ? " --input FOLDER_OF_IMPORTED_FILES" : ""}`,
    ),
    "## Licence and credit",
    `Licence: ${plain(license)}.`,
    ...(imported.length > 0
      ? [
          "These configs hold other people's problems, labelled by crosstrain's solvers. Their own terms apply.",
          credits.join("\n"),
        ]
      : []),
    'The tasks follow Nguyen, Huang, Payani and Mirzasoleiman, "Why is A+B Better Than B? A Simple Graph Perspective on Task Transfer" (2026).',
  ];
}

/** The same facts give the same card, so that publishing twice changes nothing. */
export function renderCard(facts: CardFacts): string {
  const sections = [
    frontMatter(facts),
    `# ${plain(facts.repo.split("/")[1]!)}`,
    "Reasoning data made with crosstrain, for asking whether training on one task helps with another. Every row was rechecked from its text before upload.",
    ...[sizes, usage, baselines, samples, provenance].flatMap((section) => section(facts)),
  ];
  return `${sections.join("\n\n")}\n`;
}
