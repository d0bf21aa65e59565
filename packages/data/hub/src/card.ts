import { type ProblemRow, SPLITS, whole } from "@crosstrain/core";
import { cardConfigs, isProblemRow, manifestEntries, pluginsOf } from "@crosstrain/dataset";
import { codeLink, licenceAndCitation } from "./card-credit.ts";
import { type CardFacts, fileIdsIn, idsIn } from "./card-facts.ts";
import { baselines, columns, levels, traces } from "./card-guide.ts";
import { pluginFlags, plugins, usage } from "./card-usage.ts";
import { card, code, fenced, plain, table } from "./markdown.ts";

const FAMILIES_IN_TITLE = 4;
/** The Hub's size categories lie between neighbours in this list. */
const SIZE_BOUNDS = ["1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B", "100B"];

export function sizeCategory(rows: number): string {
  const above = String(rows).length - 3;
  return above <= 0 ? "n<1K" : `${SIZE_BOUNDS[above - 1]}<n<${SIZE_BOUNDS[above]}`;
}

function defaultTitle({ manifest, catalog }: CardFacts): string {
  const hasFiles = fileIdsIn(manifest).all.length > 0;
  const families = idsIn(manifest).map((id) => catalog.familyOf(id).name);
  const names = hasFiles ? Object.keys(manifest.configs) : [...new Set(families)];
  const rest = names.splice(FAMILIES_IN_TITLE);
  const listed = new Intl.ListFormat("en-GB").format(
    rest.length > 0 ? [...names, `${rest.length} more`] : names,
  );
  return `${hasFiles ? "Training" : "Verified reasoning"} data: ${listed}`;
}

function configs({ manifest }: CardFacts): string[] {
  const rows = Object.entries(manifest.configs).map(([name, { kind, splits }]) => {
    const parts = Object.values(splits).flatMap((split) => split.parts);
    const held = new Set(parts.map(({ source, level }) => code(source) + (level ? ` ${level}` : "")));
    const counts = SPLITS.map((split) => (splits[split] ? whole(splits[split].rows) : ""));
    return [code(name), kind, [...held].join(", "), ...counts];
  });
  const hasImports = Object.values(manifest.configs).some(({ imported }) => imported);
  return [
    "## Configs",
    table(["Config", "Kind", "Holds", ...SPLITS], rows),
    "A generated problem's split follows from a hash of the problem, so no test problem stands in any config's training rows." +
      (hasImports
        ? " Imported problems and rows from files keep the split that they were given; `manifest.json` lists their repeats and overlaps."
        : ""),
  ];
}

function problemSample({ prompt, solution, reward_model: reward }: ProblemRow): string {
  const parts = [
    prompt.map(({ content }) => content).join("\n"),
    solution && `Solution:\n${solution}`,
    reward.ground_truth && `Ground truth: ${reward.ground_truth}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function samples(facts: CardFacts): string[] {
  return [
    "## Samples",
    ...facts.samples.flatMap((row) =>
      isProblemRow(row)
        ? [`A problem of ${code(row.data_source)}:`, fenced("text", problemSample(row))]
        : [`A document of ${code(row.source)}:`, fenced("text", row.text)],
    ),
  ];
}

function provenance({ manifest, license }: CardFacts): string[] {
  const imported = Object.entries(manifest.configs).filter(([, config]) => config.imported);
  const credits = imported.map(
    ([name, config]) => `- ${code(name)}: ${plain(config.credits.join(" ")) || "no credit was recorded."}`,
  );
  const input = imported.length > 0 ? " --input FOLDER_OF_IMPORTED_FILES" : "";
  const terms = ["These configs hold other people's problems. Their own terms apply.", credits.join("\n")];
  return [
    "## Rebuilding",
    `${plain(manifest.generator)} built this with seed ${manifest.seed}. [manifest.json](./manifest.json) holds the recipe and ` +
      "every file's hash. With crosstrain installed, and in a download of this repository, these commands check the rows and make them again:",
    fenced(
      "sh",
      `crosstrain verify .${pluginFlags(pluginsOf(manifest))}\n` +
        `crosstrain build manifest.json --out rebuilt${input}${pluginFlags(manifest.plugins)}`,
    ),
    ...licenceAndCitation(license, imported.length > 0 ? terms : []),
  ];
}

export function renderCard(facts: CardFacts): string {
  const { manifest, license, title = defaultTitle(facts) } = facts;
  const rows = manifestEntries(manifest).reduce((sum, { entry }) => sum + entry.rows, 0);
  // Rows from files may be in any language, and about anything.
  const isAllOurs = fileIdsIn(manifest).all.length === 0;
  // There is no `dataset_info`: loaders enforce it, and the Parquet files already say all that it would.
  const metadata = {
    pretty_name: title,
    license,
    language: isAllOurs ? ["en"] : undefined,
    task_categories: ["text-generation"],
    size_categories: [sizeCategory(rows)],
    tags: ["crosstrain", ...(isAllOurs ? ["reasoning"] : [])],
    configs: cardConfigs(manifest),
  };
  const sections = [configs, plugins, usage, columns, traces, levels, baselines, samples, provenance];
  const checks = isAllOurs
    ? "A program scores each answer, and every row was checked before the upload."
    : "Rows from files were checked for their form, and not for whether their answers are right.";
  return card(metadata, [
    `# ${plain(title)}`,
    `This dataset has ${whole(rows)} rows. It was made with crosstrain, a tool that asks whether training a model on one ` +
      `task helps it with another. ${checks}${codeLink(facts)}`,
    ...sections.flatMap((section) => section(facts)),
  ]);
}
