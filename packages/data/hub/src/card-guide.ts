/** The sections of a dataset's card that tell a stranger how to read its rows. */
import { difficultyOf, LEVELS, percent, type RowLevel, settingsAt } from "@crosstrain/core";
import { manifestEntries } from "@crosstrain/dataset";
import { isTraceScorer } from "@crosstrain/dfs";
import { type CardFacts, fileIdsIn, idsIn } from "./card-facts.ts";
import { code, plain, table } from "./markdown.ts";

const PROBLEM_COLUMNS = {
  data_source: "The task. It tells the reward which verifier to use.",
  prompt: "The problem, as a list of chat messages with `role` and `content`.",
  ability: "The kind of skill, such as `math`.",
  "reward_model.style": "Always `rule`: a program gives the reward, and no model.",
  "reward_model.ground_truth": "What the verifier needs: the answer, or the problem itself as JSON.",
  "extra_info.id": "A hash of the problem. It is the same for every wording of it.",
  "extra_info.split": "`train`, `validation` or `test`.",
  "extra_info.index": "The row's number within its split, from 0.",
  "extra_info.level": "`easy`, `hard` or `difficulty-N`: how hard the problem was meant to be.",
  "extra_info.size": "The task's own measure of how large the problem is.",
  solution: "A completion that earns full marks, for supervised training.",
};

const FILE_COLUMNS = {
  data_source: `${PROBLEM_COLUMNS.data_source} A row from a file has its scorer here, or \`file:NAME\` if it has none.`,
  ability: `${PROBLEM_COLUMNS.ability} A row from a file has its source's name here.`,
  "reward_model.style": "`rule` where a program gives the reward, or else `none`.",
  solution: "A completion for supervised training, if the row has one.",
};

const CORPUS_COLUMNS = {
  id: "A hash of the document's problem.",
  source: "The kind of document.",
  text: "The document, with a space between its tokens.",
  tokens: "The document as ids of [tokenizer.json](./tokenizer.json).",
};

const MARKERS = {
  "[GOAL]": "What the search must reach. It opens the trace, and is said again after backtracking.",
  "[BUDGET]": "How many backtracks are left.",
  "[STATE]": "Where the search stands.",
  "[STEP]": "A move.",
  "[EVAL]": "What the move gives.",
  "[RES]": "`VALID` at the goal, or `INVALID` at a dead end.",
  "[BACKTRACK]": "Takes back one move, and costs one unit of the budget.",
  "[END]": "Ends the trace.",
};

function glossary(heading: string, meanings: Record<string, string>): string {
  return table(
    [heading, "Meaning"],
    Object.entries(meanings).map(([name, meaning]) => [`\`${name}\``, meaning]),
  );
}

export function columns({ manifest }: CardFacts): string[] {
  const hasFiles = fileIdsIn(manifest).all.length > 0;
  return [
    "## Columns",
    ...(hasFiles || idsIn(manifest, "problems").length > 0
      ? [
          "A config of problems has the columns that verl reads.",
          glossary("Column", { ...PROBLEM_COLUMNS, ...(hasFiles && FILE_COLUMNS) }),
        ]
      : []),
    ...(idsIn(manifest, "corpus").length > 0
      ? ["A corpus is text for pretraining.", glossary("Column", CORPUS_COLUMNS)]
      : []),
  ];
}

export function traces({ manifest, catalog }: CardFacts): string[] {
  const ids = new Set([
    ...idsIn(manifest, "problems").filter((id) => isTraceScorer(catalog.task(id))),
    ...idsIn(manifest, "corpus").filter((id) => catalog.familyOf(id).tasks.some(isTraceScorer)),
  ]);
  if (ids.size === 0) return [];
  return [
    "## Search traces",
    `A trace is a depth-first search, written out move by move with the markers below. The rows of ${[...ids].map(code).join(", ")} use them.`,
    glossary("Marker", MARKERS),
    ...([...ids].some((id) => id.endsWith("/snippet"))
      ? ["A snippet is one descent from a start to a leaf, with no goal to reach and no backtracking."]
      : []),
    "A trace's prompt runs up to its first `[STEP]`, and its `solution` is the rest. Any legal search that reaches the " +
      "goal within the budget counts as solved. The markers must be ordinary tokens, since trainers drop special ones before scoring.",
  ];
}

function settingText(value: unknown): string {
  const isRange = Array.isArray(value) && value.length === 2 && value.every((end) => typeof end === "number");
  return plain(isRange ? [...new Set(value)].join(" to ") : (JSON.stringify(value) ?? "default"));
}

/** What the recipe changed in a config's level, or in those of a corpus's sources. */
function overridesOf(written: unknown): string {
  const { settings = {}, corpus = [] } = written as { settings?: object; corpus?: { source: string }[] };
  const own = Object.entries(settings).map(([key, value]) => `${code(key)} ${settingText(value)}`);
  const inner = corpus.flatMap((part) =>
    overridesOf(part) ? `${code(part.source)}: ${overridesOf(part)}` : [],
  );
  return own.join(", ") || inner.join("; ");
}

/** The settings that change along a task's ladder, at each difficulty level that the dataset holds. */
function difficultyLevels({ manifest, catalog }: CardFacts): string[] {
  const parts = manifestEntries(manifest).flatMap(({ entry }) => entry.parts);
  const rows = idsIn(manifest, "problems").flatMap((id) => {
    const task = catalog.task(id);
    const keys = [...new Set(task.ladder?.flatMap(Object.keys))];
    const held = parts.filter(({ source, level }) => source === id && difficultyOf(level) !== undefined);
    return [...new Set(held.map(({ level }) => level as RowLevel))].map((level) => {
      const settings = settingsAt(task, level);
      return [
        code(id),
        code(level),
        keys.map((key) => `${code(key)} ${settingText(settings[key])}`).join(", "),
      ];
    });
  });
  if (rows.length === 0) return [];
  return [
    "A level named `difficulty-N` is one of the task's difficulty levels, which rise from 0. Its other settings are those of `easy`.",
    table(["Task", "Level", "Settings"], rows),
  ];
}

export function levels(facts: CardFacts): string[] {
  const { manifest, catalog } = facts;
  const rows = idsIn(manifest, "problems").flatMap((id) => {
    const task = catalog.task(id);
    return Object.entries(task.settings).flatMap(([key, { about }]) => {
      const values = LEVELS.map((level) => task.levels[level][key]);
      if (values.every((value) => value === undefined)) return [];
      return [[code(id), code(key), ...values.map(settingText), plain(about)]];
    });
  });
  const written = (manifest.recipe.configs ?? {}) as Record<string, object | undefined>;
  const changed = Object.keys(manifest.configs)
    .map((name) => [code(name), overridesOf(written[name] ?? {})])
    .filter(([, overrides]) => overrides);
  if (rows.length + changed.length === 0) return [];
  return [
    "## Levels",
    "A level is a choice of the settings from which a task draws its problems.",
    ...(rows.length > 0 ? [table(["Task", "Setting", ...LEVELS, "Meaning"], rows)] : []),
    ...difficultyLevels(facts),
    ...(changed.length > 0
      ? ["These configs change some of their level's settings.", table(["Config", "Settings"], changed)]
      : []),
  ];
}

export function baselines({ manifest, catalog }: CardFacts): string[] {
  const tested = manifestEntries(manifest)
    .filter(({ split }) => split === "test")
    .flatMap(({ name, entry }) => entry.parts.map((part) => ({ name, ...part })))
    .filter((part) => Object.keys(part.baselines).length > 0);
  if (tested.length === 0) return [];
  const scores = tested.map(({ name, source, level = "", baselines: rules }) => [
    code(name),
    `${code(source)} ${level}`,
    Object.entries(rules)
      .map(([rule, accuracy]) => `${code(rule)} ${percent(accuracy)}`)
      .join(", "),
  ]);
  const meanings = [...new Set(tested.map(({ source }) => source))].flatMap((id) =>
    Object.entries(catalog.task(id).baselines ?? {}).flatMap(([rule, { description }]) =>
      description ? [[code(id), code(rule), plain(description)]] : [],
    ),
  );
  return [
    "## Baselines",
    "A baseline is a fixed rule that needs no skill. A model shows skill only where it beats these accuracies on the test split.",
    table(["Config", "Task", "Accuracy"], scores),
    ...(meanings.length > 0 ? [table(["Task", "Rule", "What it does"], meanings)] : []),
  ];
}
