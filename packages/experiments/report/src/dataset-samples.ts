/** A few rows of each config, and the parts of a dataset's page that show them. */
import type { Catalog } from "@crosstrain/catalog";
import {
  type CorpusRow,
  type Diagram,
  InputError,
  isCut,
  type ProblemRow,
  wholeText,
} from "@crosstrain/core";
import { type DatasetRow, isProblemRow, type Manifest, manifestEntries, readRows } from "@crosstrain/dataset";
import { chooser, type Gallery } from "./components.ts";
import { diagramFigure } from "./diagram-figure.ts";
import type { Section } from "./document.ts";
import { capitalised, clipped, groupBy } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { listedTask, type PageTasks } from "./page-tasks.ts";
import { viewer } from "./viewer.ts";

export interface Samples {
  config: string;
  split: string;
  rows: DatasetRow[];
}

const SAMPLES = 3;
/** How far into a split to look for a row of each of its tasks and levels. */
const ROWS_READ = 200;
const TEXT_LENGTH = 20_000;
/** A larger graph cannot be read on a page. */
const MAX_BOXES_DRAWN = 62;

function partOf(row: DatasetRow): string {
  return isProblemRow(row) ? `${row.data_source} ${row.extra_info.level}` : row.source;
}

/** From each config's first split that has rows, so that test problems stay unseen where they can. */
export async function readSamples(folder: string, manifest: Manifest): Promise<Samples[]> {
  const samples: Samples[] = [];
  for (const { name: config, split, entry } of manifestEntries(manifest)) {
    if (entry.rows === 0 || samples.at(-1)?.config === config) continue;
    const each = Math.ceil(SAMPLES / Math.max(1, entry.parts.length));
    const rows: DatasetRow[] = [];
    let read = 0;
    for await (const row of readRows(folder, { config, split })) {
      if (rows.filter((kept) => partOf(kept) === partOf(row)).length < each) rows.push(row);
      if (++read === ROWS_READ || rows.length >= each * entry.parts.length) break;
    }
    samples.push({ config, split, rows });
  }
  return samples;
}

function promptOf({ prompt }: ProblemRow): string {
  return prompt
    .map(({ role, content }) => (prompt.length > 1 ? `${role}: ${content}` : content))
    .join("\n\n");
}

function block(label: string, text: string): Markup {
  return html`<p class="label">${label}</p>
    <pre>${clipped(text, TEXT_LENGTH)}</pre>`;
}

function problemCard(row: ProblemRow, split: string): Markup {
  const { index, level, size } = row.extra_info;
  return html`<article class="card">
    <h3>${row.data_source} <small>${split} row ${index} · ${level} · size ${size}</small></h3>
    ${block("Prompt", promptOf(row))}
    ${block(isCut(row) ? "Solution, to its horizon" : "Solution", row.solution)}
    ${block("Ground truth", row.reward_model.ground_truth)}
  </article>`;
}

function documentCard({ source, text, tokens }: CorpusRow): Markup {
  return html`<article class="card">
    <h3>${source}</h3>
    ${block(`${tokens.length} tokens`, text)}
  </article>`;
}

export function samplesSection(samples: readonly Samples[]): Content {
  return chooser(
    "Config",
    samples.map(({ config, split, rows }) => ({
      name: config,
      content: rows.map((row) => (isProblemRow(row) ? problemCard(row, split) : documentCard(row))),
    })),
  );
}

/** A string says why a problem that could have a diagram has none. */
function diagramOf(row: ProblemRow, catalog: Catalog): Diagram | string | undefined {
  const task = listedTask(catalog, row.data_source);
  const family = task && catalog.familyOf(task.id);
  if (!task || !family?.diagram) return undefined;
  const prompt = row.prompt.at(-1)?.content ?? "";
  try {
    const diagram = family.diagram(
      task.recall?.(prompt, row.reward_model.ground_truth) ?? task.parse(prompt),
    );
    return diagram.nodes.length > MAX_BOXES_DRAWN
      ? `It would take more than ${MAX_BOXES_DRAWN} boxes.`
      : diagram;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** A section for each kind of diagram, such as "Plans". */
export function diagramSections(samples: readonly Samples[], catalog: Catalog, gallery: Gallery): Section[] {
  const drawn = samples.flatMap(({ config, split, rows }) =>
    rows.filter(isProblemRow).flatMap((row) => {
      const diagram = diagramOf(row, catalog);
      if (diagram === undefined) return [];
      const name = `${config}, ${split} row ${row.extra_info.index}`;
      const drawing =
        typeof diagram === "string"
          ? html`<p>This problem is not drawn. ${diagram}</p>`
          : gallery.show(diagramFigure(diagram, name));
      const kind = typeof diagram === "string" ? undefined : diagram.kind;
      return [{ name, kind, task: row.data_source, content: [drawing, block("Prompt", promptOf(row))] }];
    }),
  );
  const kindOf = (task: string): string =>
    drawn.find((panel) => panel.task === task && panel.kind)?.kind ?? "diagram";
  return groupBy(drawn, ({ task }) => capitalised(kindOf(task))).map(([kind, panels]) => ({
    title: `${kind}s`,
    content: chooser(kind, panels),
  }));
}

export function scoringSection(samples: readonly Samples[], tasks: PageTasks): Content {
  // A trace that backtracks shows best what the viewer is for.
  const rank = ({ solution }: ProblemRow): number => (solution.includes("[BACKTRACK]") ? 0 : 1);
  const groups = samples.map(({ config, split, rows }) => ({
    label: config,
    examples: rows
      .filter(isProblemRow)
      .sort((a, b) => rank(a) - rank(b))
      .map((row) => ({
        label: `${split} row ${row.extra_info.index}`,
        task: row.data_source,
        prompt: clipped(promptOf(row), TEXT_LENGTH),
        groundTruth: row.reward_model.ground_truth,
        completion: wholeText(row),
      })),
  }));
  return viewer(groups, "Each sample comes with its worked solution.", tasks);
}
