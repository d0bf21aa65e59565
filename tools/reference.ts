/**
 * Writes docs/reference.md from the schemas, the command and the sentences of reference.yaml. It fails on a key
 * with no sentence and on a sentence with no key, and with `--check` also if the page is out of date.
 */
import { readFileSync, writeFileSync } from "node:fs";
import * as backends from "@crosstrain/backends";
import { REASON_MEANINGS } from "@crosstrain/rewards";
import { sourceKeysSchema } from "@crosstrain/sources";
import type { Command, Option } from "commander";
import { parse } from "yaml";
import { z } from "zod";
import { createProgram } from "../packages/cli/src/program.ts";
import { CONFIG_SCHEMAS, recipeSchema } from "../packages/data/dataset/src/recipe-schema.ts";
import { slurmSchema } from "../packages/experiments/cluster/src/slurm/resources.ts";
import { formSchema } from "../packages/experiments/study/src/command/expand-command.ts";
import { reportedSchema } from "../packages/experiments/study/src/command/reported-evaluation.ts";
import { searchSchema } from "../packages/experiments/study/src/mix/mix-file.ts";
import { inlineTaskSchema, shortFormSchema } from "../packages/experiments/study/src/plan/short-form.ts";
import { evaluationSchema, studyFileSchema } from "../packages/experiments/study/src/plan/study-schema.ts";

const PAGE = "docs/reference.md";
const SENTENCES = "tools/reference.yaml";

const kind = (name: string, base?: string): z.ZodType => backends.kindAfter(base, name).schema;

/** By heading. The keys of several schemas share a table. */
const SCHEMAS: Record<string, z.ZodType[]> = {
  "A study": [studyFileSchema],
  "The short form": [shortFormSchema],
  "A search for a mix": [searchSchema],
  "A data file": [sourceKeysSchema],
  "A generated task": [inlineTaskSchema],
  "An evaluation": [evaluationSchema, backends.localSamplingSchema],
  "The small GPT's stages": [
    kind("small-gpt"),
    kind("sft", "small-gpt"),
    kind("reinforce", "small-gpt"),
    kind("pretrain"),
  ],
  "A model or an endpoint": [kind("model"), kind("endpoint")],
  "A language model's sft": [kind("sft")],
  "A language model's grpo": [kind("grpo")],
  "Your own trainer": [formSchema.pick({ scores: true, guards: true }), formSchema.shape.command],
  "Your own trainer, in the long form": [kind("own-trainer"), kind("command"), reportedSchema],
  Slurm: [slurmSchema],
  "A recipe": [recipeSchema],
  "A recipe's config": Object.values(CONFIG_SCHEMAS),
};

interface Section {
  about: string;
  /** The heading whose keys these include. They need a sentence here only where they differ. */
  extends?: string;
  /** Keys that share a sentence are listed with commas. */
  keys: Record<string, string>;
}

interface JsonSchema {
  default?: unknown;
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

const sections: Record<string, Section> = parse(readFileSync(SENTENCES, "utf8"));
const faults: string[] = [];

const code = (text: string): string => `\`${text}\``;
const table = (heads: string[], rows: string[][]): string =>
  [heads, heads.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

/** The keys inside a key, but for those that have their own sentence. */
function innerKeys({ properties = {}, items, anyOf = [] }: JsonSchema, described: string[]): string[] {
  const own = Object.keys(properties).filter((key) => !described.includes(key));
  const inside = [...own.map((key) => properties[key]!), ...(items ? [items] : []), ...anyOf];
  return [...own, ...inside.flatMap((form) => innerKeys(form, described))];
}

const formsOf = (heading: string): [key: string, form: JsonSchema][] =>
  SCHEMAS[heading]!.flatMap((schema) => {
    const { properties } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) as JsonSchema;
    return Object.entries(properties!);
  });

function defaultOf(forms: JsonSchema[]): string {
  const values = forms.map((form) => JSON.stringify(form.default) ?? "{}");
  const shown = [...new Set(values)].filter((value) => !["{}", "[]"].includes(value));
  return shown.map((value) => value.replaceAll('"', "").replaceAll(",", ", ")).join(" or ");
}

function keySection(heading: string): string[] {
  const { about, extends: parent, keys } = sections[heading]!;
  const forms = formsOf(heading);
  const inherited = parent ? formsOf(parent) : [];
  const under = (key: string, among = forms): JsonSchema[] =>
    among.filter(([name]) => name === key).map(([, form]) => form);
  const described = Object.keys(keys).flatMap((names) => names.split(", "));
  for (const [key] of forms) {
    const isInherited =
      under(key, inherited).length > 0 &&
      ["", defaultOf(under(key, inherited))].includes(defaultOf(under(key)));
    if (!described.includes(key) && !isInherited) faults.push(`${heading}: ${key} has no sentence.`);
  }
  const rows = Object.entries(keys).map(([list, sentence]) => {
    const names = list.split(", ");
    for (const key of names) {
      if (under(key).length === 0) faults.push(`${heading}: there is no key ${key}.`);
      for (const inner of under(key).flatMap((form) => innerKeys(form, described)))
        if (!new RegExp(`\\b${inner}\\b`).test(sentence))
          faults.push(`${heading}: the sentence of ${key} does not name its key ${inner}.`);
    }
    const defaults = names.map((key) => defaultOf(under(key))).filter(Boolean);
    return [names.map(code).join(", "), defaults.join(", "), sentence];
  });
  const hasDefaults = rows.some(([, value]) => value);
  const columns = (cells: string[]): string[] => (hasDefaults ? cells : cells.toSpliced(1, 1));
  return [`### ${heading}`, about, table(columns(["Key", "Default", "Meaning"]), rows.map(columns))];
}

const leavesOf = (command: Command): Command[] =>
  command.commands.length === 0
    ? [command]
    : command
        .createHelp()
        .visibleCommands(command)
        .filter((each) => each.name() !== "help")
        .flatMap(leavesOf);
const nameOf = (command: Command): string =>
  command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
const optionsOf = (command: Command): Option[] => command.options.filter(({ hidden }) => !hidden);
const flagRow = ({ flags, description, defaultValue }: Option): string[] => [
  code(flags),
  [defaultValue ?? []].flat().length > 0 ? `${description} (default: ${defaultValue})` : description,
];

const commands = leavesOf(createProgram());
const allFlags = commands.flatMap(optionsOf).map((option) => String(flagRow(option)));
const isShared = (option: Option): boolean =>
  allFlags.filter((row) => row === String(flagRow(option))).length > 2;
const sharedFlags = new Map(
  commands
    .flatMap(optionsOf)
    .flatMap((option) => (isShared(option) ? [[option.flags, flagRow(option)]] : [])),
);

function commandSection(command: Command): string[] {
  const shared = optionsOf(command).filter(isShared);
  const rows = [
    ...command.registeredArguments.map((each) => [
      code(each.name().toUpperCase() + (each.variadic ? "…" : "")),
      each.description,
    ]),
    ...optionsOf(command)
      .filter((option) => !isShared(option))
      .map(flagRow),
    ...(shared.length > 0 ? [[shared.map(({ long }) => code(long!)).join(", "), "[shared](#commands)"]] : []),
  ];
  return [`### ${nameOf(command)}`, command.description(), table(["Argument", "Meaning"], rows)];
}

for (const heading of new Set([...Object.keys(sections), ...Object.keys(SCHEMAS)]))
  if (!(heading in sections && heading in SCHEMAS))
    throw new Error(`${heading} needs sentences and a schema.`);

const page = `${[
  "# Reference",
  `<!-- Written by \`npx tsx tools/reference.ts\`. The keys' sentences are in ${SENTENCES}. -->`,
  "Every [key](#keys) of a study or a recipe, every [command](#commands), and every [reason](#reasons) that a scorer gives.",
  "## Keys",
  "Paths start at the file that names them. An unknown key is an error.",
  ...Object.keys(sections).flatMap(keySection),
  "## Commands",
  "The exit status is 0 for success, 1 for a failed check or stage, and 2 for bad input. Several commands share these flags.",
  table(["Flag", "Meaning"], [...sharedFlags.values()]),
  ...commands.flatMap(commandSection),
  "## Reasons",
  "The codes are stable, and the library exports them as `REASON_MEANINGS`. `correct`, `unterminated` and `extra_text` have an `acc` of 1.",
  table(
    ["Reason", "Meaning"],
    Object.entries(REASON_MEANINGS)
      .toSorted(([a], [b]) => a.localeCompare(b, "en"))
      .map(([reason, meaning]) => [code(reason), meaning]),
  ),
].join("\n\n")}\n`;

if (faults.length > 0) {
  console.error(`Mend ${SENTENCES}.\n${[...new Set(faults)].join("\n")}`);
  process.exitCode = 1;
} else if (!process.argv.includes("--check")) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, "utf8") !== page) {
  console.error(`${PAGE} is out of date. Run \`npx tsx tools/reference.ts\`.`);
  process.exitCode = 1;
}
