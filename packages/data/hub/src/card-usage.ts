/** The snippets on a dataset's card. */
import { type ManifestEntry, manifestEntries, type ManifestSplit, pluginsOf } from "@crosstrain/dataset";
import { isTraceScorer } from "@crosstrain/dfs";
import { packageNeeds } from "@crosstrain/plugins";
import { type CardFacts, fileIdsIn, idsIn } from "./card-facts.ts";
import { code, fenced, table } from "./markdown.ts";

const CHAT_MODEL = "Qwen/Qwen2.5-1.5B-Instruct";
const BASE_MODEL = "Qwen/Qwen2.5-1.5B";
/** TRL's own default would cut most reasoning off. */
const MIN_COMPLETION_LENGTH = 1024;

const shellWord = (text: string): string =>
  /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export function pluginFlags(plugins: readonly { name: string }[] = []): string {
  return plugins.map(({ name }) => ` --plugin ${shellWord(name)}`).join("");
}

/** Python runs any other plug-in from the file that `crosstrain bundle` makes of it. */
function pluginsInPython({ manifest }: CardFacts): { name: string; file: string }[] {
  return pluginsOf(manifest).map(({ name }) => ({
    name,
    file: name.endsWith(".py") ? name : `${name.replace(/^.*\/|\.[cm]?[jt]s$/g, "")}.bundle.mjs`,
  }));
}

export function plugins({ manifest, link }: CardFacts): string[] {
  const needed = pluginsOf(manifest);
  if (needed.length === 0) return [];
  return [
    "## Plug-ins",
    "Some tasks come from plug-ins, which are code and are not in this repository. The rows load without them, but " +
      `scoring and verifying need them. ${link ? "Get them from the link above" : "Ask this dataset's publisher for them"}, and run only code that you trust. The commands on this card expect them in the current folder.`,
    table(
      ["Plug-in", "Gives", "Digest of its code"],
      needed.map(({ name, provides, digest }) => [code(name), provides.map(code).join(", "), code(digest)]),
    ),
  ];
}

function installation(facts: CardFacts): string {
  const { manifest, catalog } = facts;
  const { reasoningGym, requirements } = catalog.description
    ? packageNeeds(catalog, idsIn(manifest, "problems"))
    : { reasoningGym: false, requirements: [] };
  const listed = [(manifest.recipe.requirements ?? []) as string[], requirements].flat();
  const extras = [
    reasoningGym && "reasoning-gym",
    fileIdsIn(manifest).scored.includes("answer/math") && "math",
  ].filter(Boolean);
  const packages = [
    "trl",
    `./packages/rewards-python${extras.length > 0 ? `[${extras.join()}]` : ""}`,
    ...new Set(listed),
  ];
  const bundles = pluginsInPython(facts).filter(({ name, file }) => name !== file);
  return [
    `pip install ${packages.map(shellWord).join(" ")}`,
    ...bundles.map(({ name, file }) => `npx crosstrain bundle ${shellWord(name)} --out ${shellWord(file)}`),
  ].join("\n");
}

function loading(repo: string, { name, split }: ManifestEntry): string {
  return `dataset = load_dataset("${repo}", "${name}", split="${split}")`;
}

/** The best place to train on some of these tasks: a training split first, and then one that holds no others. */
function placeOf({ manifest }: CardFacts, ids: readonly string[]): ManifestEntry | undefined {
  const holds = ({ source }: { source: string }): boolean => ids.includes(source);
  const rank = ({ split, entry }: ManifestEntry): number =>
    (split === "train" ? 0 : 2) + (entry.parts.every(holds) ? 0 : 1);
  return manifestEntries(manifest)
    .filter(({ config, entry }) => config.kind === "problems" && entry.parts.some(holds))
    .sort((a, b) => rank(a) - rank(b))[0];
}

function trl(facts: CardFacts, ids: readonly string[], isTrace: boolean): string[] {
  const place = placeOf(facts, ids);
  if (!place) return [];
  const held = [...new Set(place.entry.parts.map(({ source }) => source))];
  const kept = held.filter((id) => ids.includes(id));
  const files = pluginsInPython(facts).map(({ file }) => JSON.stringify(file));
  // No token is shorter than a character.
  const length = Math.max(MIN_COMPLETION_LENGTH, place.entry.lengths.solution?.p95 ?? 0);
  const lines = [
    `from crosstrain_rewards import ${files.length > 0 ? "load_plugins, " : ""}trl_reward`,
    "from datasets import load_dataset",
    "from trl import GRPOConfig, GRPOTrainer\n",
    files.length > 0 && `load_plugins(${files.join(", ")})`,
    loading(facts.repo, place),
    kept.length < held.length &&
      `dataset = dataset.filter(lambda row: row["data_source"] in ${JSON.stringify(kept)})`,
    isTrace && 'dataset = dataset.map(lambda row: {"prompt": row["prompt"][0]["content"]})',
    `args = GRPOConfig(output_dir="grpo", max_completion_length=${length})`,
    `trainer = GRPOTrainer("${isTrace ? BASE_MODEL : CHAT_MODEL}", trl_reward, args=args, train_dataset=dataset)`,
    "trainer.train()",
  ];
  return [
    isTrace
      ? "A trace's prompt is text to be continued, and is no question. So give it to TRL as plain text, with no chat " +
        "template. Put in a base model that has first been trained on traces, such as the `solution` column: any other earns almost no reward."
      : "To train a chat model with [TRL](https://huggingface.co/docs/trl), which applies the model's chat template to each prompt:",
    fenced("python", lines.filter(Boolean).join("\n")),
  ];
}

/** verl always applies a chat template, so it gets no split with traces in it. */
function verl(facts: CardFacts, ids: readonly string[]): string[] {
  const place = placeOf(facts, ids);
  if (!place?.entry.parts.every(({ source }) => ids.includes(source))) return [];
  const { entry, config } = place;
  const shards = ({ files }: ManifestSplit): string =>
    `"[${files.map(({ path }) => `'data/${path}'`).join(",")}]"`;
  const loaded = pluginsInPython(facts).map(({ file }) => `"$PWD"/${shellWord(file)}`);
  const script = `hf download ${facts.repo} --repo-type dataset --local-dir data
${loaded.length > 0 ? `export CROSSTRAIN_PLUGINS=${loaded.join(":")}\n` : ""}python -m verl.trainer.main_ppo \\
  algorithm.adv_estimator=grpo \\
  data.train_files=${shards(entry)} \\
  data.val_files=${shards(config.splits.validation ?? config.splits.test ?? entry)} \\
  reward.custom_reward_function.path=pkg://crosstrain_rewards \\
  reward.custom_reward_function.name=compute_score  # and your model's settings`;
  return ["With [verl](https://verl.readthedocs.io):", fenced("sh", script)];
}

export function usage(facts: CardFacts): string[] {
  const { repo, manifest, catalog } = facts;
  const ids = [...idsIn(manifest, "problems"), ...fileIdsIn(manifest).scored];
  const traceIds = idsIn(manifest, "problems").filter((id) => isTraceScorer(catalog.task(id)));
  const questionIds = ids.filter((id) => !traceIds.includes(id));
  const first = placeOf(facts, questionIds) ?? placeOf(facts, ids) ?? manifestEntries(manifest)[0]!;
  const reading = [
    "## Use",
    "Load a config with [datasets](https://huggingface.co/docs/datasets):",
    fenced("python", `from datasets import load_dataset\n\n${loading(repo, first)}\nprint(dataset[0])`),
  ];
  if (ids.length === 0) return reading;
  return [
    ...reading,
    "The reward for reinforcement learning is the Python package `crosstrain_rewards`. Install it from a checkout of crosstrain:",
    fenced("sh", installation(facts)),
    ...trl(facts, questionIds, false),
    ...verl(facts, questionIds),
    ...trl(facts, traceIds, true),
  ];
}
