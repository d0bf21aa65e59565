import { basename, resolve } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import { counted, percent, SPLITS, whole } from "@crosstrain/core";
import {
  importWarnings,
  isProblemRow,
  type Manifest,
  type ManifestConfig,
  manifestEntries,
  readManifest,
} from "@crosstrain/dataset";
import { sum } from "d3-array";
import {
  chooser,
  type Column,
  definitions,
  folded,
  type Gallery,
  notices,
  table,
  tile,
  withDetail,
} from "./components.ts";
import { baselineScores, baselinesFigure, lengthsFigure, sizesFigures, splitsOf } from "./dataset-figures.ts";
import { diagramSections, readSamples, samplesSection, scoringSection } from "./dataset-samples.ts";
import type { Page } from "./document.ts";
import { distinct, fileSize, groupBy } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { baselineMeaning, listedTask, pageTasks } from "./page-tasks.ts";

function importNotes(manifest: Manifest): Content {
  const splits = manifestEntries(manifest).map(({ entry }) => entry);
  const kinds = [
    ["overlaps", "stand in two splits"],
    ["repeats", "are repeated"],
    ["correctedLabels", "had their label corrected"],
    ["skipped", "yielded no row"],
  ] as const;
  const found = kinds
    .filter(([key]) => splits.some((split) => split[key].count > 0))
    .map(([, words]) => `some ${words}`);
  const warnings = importWarnings(manifest);
  return (
    found.length > 0 && [
      notices([`Of the imported problems, ${found.join(", ")}.`]),
      folded(`${counted(warnings.length, "note")} on imported problems`, notices(warnings)),
    ]
  );
}

function opening(manifest: Manifest): Markup {
  const entries = manifestEntries(manifest);
  const rowsIn = (wanted: (entry: (typeof entries)[number]) => boolean): number =>
    sum(entries.filter(wanted), ({ entry }) => entry.rows);
  const problems = rowsIn(({ config }) => config.kind === "problems");
  const documents = rowsIn(({ config }) => config.kind === "corpus");
  const contents = [
    ...(problems > 0 || documents === 0 ? [counted(problems, "problem row")] : []),
    ...(documents > 0 ? [counted(documents, "corpus document")] : []),
  ];
  const splits = SPLITS.map((name) => tile(name, whole(rowsIn(({ split }) => split === name)), "rows"));
  const bytes = sum(
    entries.flatMap(({ entry }) => entry.files),
    (file) => file.bytes,
  );
  const credits = distinct(Object.values(manifest.configs).flatMap((config) => config.credits));

  return html`<h1 class="answer">
      This dataset holds <strong>${contents.join(" and ")}</strong>, in
      ${counted(Object.keys(manifest.configs).length, "config")}.
    </h1>
    <dl class="tiles">${splits} ${tile("on disk", fileSize(bytes), manifest.formats.join(", "))}</dl>
    <p class="aside">
      Written by ${manifest.generator} with seed ${manifest.seed}, at scale ${manifest.scale}. Configs may
      share problems, and each counts its own. ${credits.map((credit) => html`<br />${credit}`)}
    </p>
    ${importNotes(manifest)}`;
}

function shortenedShare(config: ManifestConfig): string | undefined {
  const known = splitsOf(config)
    .flatMap(({ parts }) => parts)
    .filter(({ shortenedShare: share, source }) => share !== undefined && source.endsWith("/trace"));
  const rows = sum(known, (part) => part.rows);
  return rows > 0 ? percent(sum(known, (part) => part.rows * part.shortenedShare!) / rows) : undefined;
}

function sizesTable({ configs }: Manifest): Markup {
  type Entry = [name: string, config: ManifestConfig];
  const contents = (config: ManifestConfig): string =>
    distinct(
      splitsOf(config).flatMap(({ parts }) =>
        parts.map(({ source, level }) => (level ? `${source} ${level}` : source)),
      ),
    ).join(", ");
  return table<Entry>(Object.entries(configs), [
    {
      head: "Config",
      cell: ([name, config]) => withDetail(name, [contents(config), config.imported && " (imported)"]),
    },
    ...SPLITS.map((split): Column<Entry> => ({
      head: split,
      numeric: true,
      cell: ([, { splits }]) => splits[split] && whole(splits[split].rows),
    })),
    { head: "Traces shortened", numeric: true, cell: ([, config]) => shortenedShare(config) },
  ]);
}

function lengthsSection(manifest: Manifest, gallery: Gallery): Content {
  const panels = ["solution", "prompt", "text"].flatMap((name) => {
    const figure = lengthsFigure(manifest, name);
    return figure ? [{ name, content: gallery.show(figure) }] : [];
  });
  return chooser("Column", panels);
}

function ruleMeanings(manifest: Manifest, catalog: Catalog): Content {
  const rules = manifestEntries(manifest)
    .flatMap(({ entry }) => entry.parts)
    .flatMap(({ source, baselines }) =>
      Object.keys(baselines).map((name) => ({
        name,
        source,
        meaning:
          baselineMeaning(catalog, source, name) ??
          (listedTask(catalog, source)
            ? "Its task does not describe it."
            : "Its task is not loaded in this page."),
      })),
    );
  return definitions(
    groupBy(rules, ({ name, meaning }) => `${name}\n${meaning}`).map(([, uses]) => [
      uses[0]!.name,
      withDetail(uses[0]!.meaning, distinct(uses.map(({ source }) => source)).join(", ")),
    ]),
  );
}

function baselinesSection(manifest: Manifest, catalog: Catalog, gallery: Gallery): Content {
  const scores = baselineScores(manifest);
  if (scores.length === 0) return undefined;
  return [
    gallery.show(baselinesFigure(scores)),
    ruleMeanings(manifest, catalog),
    folded(
      "Every baseline's score",
      table(scores, [
        { head: "Config", cell: ({ place }) => place },
        {
          head: "Scores",
          cell: ({ rules }) => rules.map(([name, score]) => `${name} ${percent(score)}`).join(", "),
        },
      ]),
    ),
  ];
}

export async function datasetPage(folder: string, gallery: Gallery, catalog: Catalog): Promise<Page> {
  const manifest = await readManifest(folder);
  const samples = await readSamples(folder, manifest);
  const ids = samples.flatMap(({ rows }) => rows.filter(isProblemRow).map((row) => row.data_source));
  const tasks = await pageTasks(distinct(ids), manifest.plugins, catalog);
  return {
    kind: "dataset",
    scripts: tasks.scripts,
    notes: tasks.notes,
    name: basename(resolve(folder)),
    opening: opening(manifest),
    sections: [
      {
        title: "Sizes and levels",
        content: [
          sizesFigures(manifest).map((figure) => gallery.show(figure)),
          folded("What each config holds", sizesTable(manifest)),
        ],
      },
      { title: "Lengths", content: lengthsSection(manifest, gallery) },
      { title: "Baselines", content: baselinesSection(manifest, catalog, gallery) },
      ...diagramSections(samples, catalog, gallery),
      { title: "Traces and scoring", content: scoringSection(samples, tasks) },
      { title: "Samples", content: samplesSection(samples) },
    ],
  };
}
