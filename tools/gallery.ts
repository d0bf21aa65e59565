/** Writes docs/tasks.md from the tasks themselves. With `--check`, fails if the page is out of date. */
import { readFileSync, writeFileSync } from "node:fs";
import { type Configurable, ladderOf, type Task } from "@crosstrain/core";
import { sampleRows } from "@crosstrain/dataset";
import { CORPUS_SOURCES, TASKS } from "@crosstrain/rewards";

const PAGE = "docs/tasks.md";

const INTRODUCTION = `# Tasks

<!-- Written by \`npm run gallery\`. -->

Every task has the levels \`easy\` and \`hard\`, and a [recipe](recipes.md) can change each setting. The samples are the
first easy training row of seed 0, as \`crosstrain sample TASK\` prints it. [The paper's tasks](paper.md) has the rules.`;

const code = (value: unknown): string => `\`${JSON.stringify(value).replaceAll(",", ", ")}\``;
const block = (text: string): string => `\`\`\`text\n${text.replaceAll(" [STEP] ", "\n[STEP] ")}\n\`\`\``;

function settingsTable({ settings, levels }: Configurable): string {
  const rows = Object.entries(settings).map(([key, spec]) => {
    const bounds =
      "min" in spec ? `${spec.min} to ${spec.max}` : spec.type === "share" ? "0 to 1" : "true, false";
    return `| \`${key}\` | ${code(levels.easy[key])} | ${code(levels.hard[key])} | ${bounds} | ${spec.about.replaceAll("|", "\\|")} |`;
  });
  return ["| Setting | easy | hard | Allowed | Meaning |", "|---|---|---|---|---|", ...rows].join("\n");
}

/** Only the settings that some level changes. */
function ladderTable(task: Task): string[] {
  const keys = [...new Set(task.ladder?.flatMap((level) => Object.keys(level)))];
  if (keys.length === 0) return [];
  const rows = [
    ["[Difficulty](recipes.md#difficulty)", ...keys.map((key) => `\`${key}\``)],
    ["---", ...keys.map(() => "---")],
    ...ladderOf(task).map((level, difficulty) => [difficulty, ...keys.map((key) => code(level[key]))]),
  ];
  return [rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

function taskSection(task: Task): string[] {
  const [row] = sampleRows({ task: task.id });
  const baselines = Object.keys(task.baselines ?? {}).map((name) => `\`${name}\``);
  return [
    `## ${task.id}`,
    block(row!.prompt[0]!.content),
    `Its ground truth is \`${row!.reward_model.ground_truth}\`, and its solution:`,
    block(row!.solution),
    settingsTable(task),
    ...ladderTable(task),
    `Baselines: ${baselines.join(", ")}.`,
  ];
}

const sections = [
  INTRODUCTION,
  ...TASKS.flatMap(taskSection),
  "## Corpus sources",
  ...CORPUS_SOURCES.flatMap((source) => [`### ${source.id}`, settingsTable(source)]),
];
const page = `${sections.join("\n\n")}\n`;

if (!process.argv.includes("--check")) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, "utf8") !== page) {
  console.error(`${PAGE} is out of date. Run \`npm run gallery\`.`);
  process.exitCode = 1;
}
