/** A few rows of each config, and the parts of a dataset's page that show them. */
import { asynchowGraph, asynchowLanguage, type Plan } from "@crosstrain/asynchow";
import { type CorpusRow, InputError, type ProblemRow } from "@crosstrain/core";
import { type DatasetRow, isProblemRow, type Manifest, manifestEntries, readRows } from "@crosstrain/dataset";
import { chooser, type Gallery } from "./components.ts";
import { clipped } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { planFigure } from "./plan-figure.ts";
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
const MAX_STEPS_DRAWN = 60;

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
    ${block("Prompt", promptOf(row))} ${block("Solution", row.solution)}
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

function planOf(row: ProblemRow): Plan | string | undefined {
  const task = [asynchowLanguage, asynchowGraph].find(({ id }) => id === row.data_source);
  try {
    const plan = task?.parse(row.prompt.at(-1)?.content ?? "");
    return plan && plan.steps.length > MAX_STEPS_DRAWN ? `It has more than ${MAX_STEPS_DRAWN} steps.` : plan;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

export function plansSection(samples: readonly Samples[], gallery: Gallery): Content {
  const panels = samples.flatMap(({ config, split, rows }) =>
    rows.filter(isProblemRow).flatMap((row) => {
      const plan = planOf(row);
      if (plan === undefined) return [];
      const name = `${config}, ${split} row ${row.extra_info.index}`;
      const drawing =
        typeof plan === "string"
          ? html`<p>This plan is not drawn. ${plan}</p>`
          : gallery.show(planFigure(plan, name));
      return [{ name, content: [drawing, block("Prompt", promptOf(row))] }];
    }),
  );
  return chooser("Plan", panels);
}

export function scoringSection(samples: readonly Samples[]): Content {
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
        completion: row.solution,
      })),
  }));
  return viewer(groups, "Each sample comes with its worked solution.");
}
