/** A study's results on the Hub: the file that `report` reads, the page and its figures, and a card that gives the answer. */
import { basename } from "node:path";
import { InputError, percent, quote } from "@crosstrain/core";
import { decodeCell } from "@crosstrain/files";
import { measuredOf, type StudyResults, studyTables } from "@crosstrain/results";
import {
  type CardOptions,
  checkCardOptions,
  codeLink,
  DEFAULT_LICENSE,
  licenceAndCitation,
} from "./card-credit.ts";
import { pluginFlags } from "./card-usage.ts";
import { card, code, fenced, plain, table } from "./markdown.ts";
import {
  CARD_FILE,
  inMemory,
  type Release,
  releaseTitle,
  RESULTS_FILE,
  SECOND_CARD_FILE,
} from "./release.ts";

export interface ResultsReleaseOptions extends CardOptions {
  results: StudyResults;
  /** From `buildReport(results)`. */
  report: { html: string; figures: Record<string, string> };
}

const REPORT_FILE = "report.html";
const LEAD_FIGURE = "figures/seeds.svg";
const SCORES_FILE = "scores.jsonl";
/** The card lists every figure, so it also tells the next run which are ours. */
const FIGURE_LIST = /<summary>The report's figures, as SVG<[^]*?<\/details>/g;
const FIGURE_LINK = /(?<=\]\(\.\/)figures\/[^\s)]+\.svg(?=\))/g;

/** One flat row for each score, since `datasets` and the Hub's viewer cannot show the nested results. */
function scoreLines({ conditions }: StudyResults): string {
  const rows = conditions.flatMap(({ name, scores }) =>
    scores.flatMap((score) =>
      measuredOf(score).bySeed.map(({ seed, value }) => ({
        condition: name,
        evaluation: score.evaluation,
        seed,
        score: value,
        ...(score.accuracy && { accuracy: value }),
      })),
    ),
  );
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

function design({ conditions, evaluations }: StudyResults): string[] {
  const described = (item: { name: string; description?: string }, otherwise: string): string[] => [
    code(item.name),
    plain(item.description ?? otherwise),
  ];
  return [
    "## What was compared",
    "A condition is one way to train the model. Each is trained once for every seed, and then measured on every evaluation.",
    table(
      ["Condition", "Training"],
      conditions.map((each) =>
        described(
          each,
          each.base ? `${each.stages.length} stage(s), from the base ${each.base}.` : "Not recorded.",
        ),
      ),
    ),
    table(
      ["Evaluation", "Problems", "Baselines"],
      evaluations.map((each) => [
        ...described(
          each,
          [each.problems, each.split, "problems", each.task && `of ${each.task}`].filter(Boolean).join(" ") +
            (each.level ? `, ${each.level}.` : "."),
        ),
        each.baselines
          .map((rule) =>
            `${code(rule.name)} ${percent(rule.accuracy)}. ${plain(rule.description ?? "")}`.trim(),
          )
          .join(" "),
      ]),
    ),
  ];
}

function resultsCard(options: ResultsReleaseOptions, figures: string[]): string {
  const {
    results,
    repo,
    license = DEFAULT_LICENSE,
    title = results.question ?? `The study ${results.name}`,
  } = options;
  const { tables, notes, conclusion } = studyTables(results);
  const metadata = {
    pretty_name: title,
    license,
    tags: ["crosstrain", "study-results"],
    configs: [{ config_name: "scores", data_files: [{ split: "results", path: [SCORES_FILE] }] }],
  };
  const contents = [
    [REPORT_FILE, "The whole report. Download it and open it in a browser. It needs no network."],
    [RESULTS_FILE, "Every figure, setting and learning curve, with sample completions."],
    [
      SCORES_FILE,
      "The `score` of each `condition`, `evaluation` and `seed`, also as `accuracy` where it is one.",
    ],
  ];
  return card(metadata, [
    `# ${plain(title)}`,
    `These are the results of the study ${code(results.name)}. It was run with crosstrain, a tool that asks whether ` +
      `training a model on one task helps it with another.${codeLink(options)}`,
    ...(conclusion.length > 0
      ? ["## The answer", ...conclusion.filter(Boolean).map((line) => plain(line.trim()))]
      : []),
    ...(figures.includes(LEAD_FIGURE) ? [`![The difference that each seed found](./${LEAD_FIGURE})`] : []),
    ...design(results),
    "## Results",
    "Figures in square brackets are intervals, which the notes below the tables explain.",
    ...tables.flatMap(({ title: caption, head, rows }) => [
      plain(caption),
      table(
        head.map(plain),
        rows.map((row) => row.map((cell) => plain(String(cell)))),
      ),
    ]),
    ...notes.map(plain),
    "## Files",
    table(
      ["File", "Holds"],
      contents.map(([file, holds]) => [`[${file}](./${file})`, holds!]),
    ),
    `<details><summary>The report's figures, as SVG</summary>`,
    figures.map((path) => `- [${plain(basename(path))}](./${path})`).join("\n"),
    "</details>",
    "To load the scores with [datasets](https://huggingface.co/docs/datasets):",
    fenced(
      "python",
      `from datasets import load_dataset\n\nscores = load_dataset("${repo}", "scores", split="results")\nprint(scores[0])`,
    ),
    "With crosstrain installed, this draws the report again from a download:",
    fenced("sh", `crosstrain report ${RESULTS_FILE}${pluginFlags(results.plugins)}`),
    ...licenceAndCitation(license),
  ]);
}

export function prepareResultsRelease(options: ResultsReleaseOptions): Release {
  checkCardOptions(options);
  const { results, report } = options;
  const figures = Object.entries(report.figures).map(([name, svg]) => inMemory(`figures/${name}`, svg));
  const files = [
    ...figures,
    inMemory(REPORT_FILE, report.html),
    inMemory(SCORES_FILE, scoreLines(results)),
    inMemory(
      CARD_FILE,
      resultsCard(
        options,
        figures.map(({ path }) => path),
      ),
    ),
    inMemory(RESULTS_FILE, `${JSON.stringify(results, null, 2)}\n`),
  ];
  const contents = { title: releaseTitle("a study's results", files), files };
  return {
    ...contents,
    async over(remote, overwrite) {
      const { format, name } = Object(decodeCell(await remote(RESULTS_FILE))) as Partial<StudyResults>;
      if (format !== results.format) return { ...contents, earlier: new Map() };
      if (name !== results.name && !overwrite) {
        throw new InputError(
          `${options.repo} holds the study ${quote(String(name))}. Publish to another repository, or add --overwrite to replace it.`,
        );
      }
      const cards = `${await remote(CARD_FILE)}${await remote(SECOND_CARD_FILE)}`;
      const listed = cards.match(FIGURE_LIST)?.join().match(FIGURE_LINK) ?? [];
      const paths = [RESULTS_FILE, REPORT_FILE, SCORES_FILE, ...listed];
      return { ...contents, earlier: new Map(paths.map((path) => [path, undefined])) };
    },
  };
}
