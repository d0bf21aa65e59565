/** The training rows that matched a held-out problem. */
import { whole } from "@crosstrain/core";
import { limitOfSearch, type StudyResults } from "@crosstrain/results";
import { folded, table } from "./components.ts";
import { type Content, html } from "./markup.ts";

export function contaminationSection({ contamination }: StudyResults): Content {
  if (!contamination) return undefined;
  const { sources, only } = contamination;
  if (only?.length === 0) return html`<p>${limitOfSearch(only)}</p>`;
  const isClean = sources.every(({ removed }) => removed === 0);
  return [
    html`<p>
      ${only ? limitOfSearch(only) : "Before training, every source was searched for the problems of every evaluation."}
      ${isClean ? "No row matched." : "The rows that matched were removed, so no condition was trained on them."}
    </p>`,
    table(sources, [
      { head: "Source", cell: ({ source }) => source },
      { head: "Rows", numeric: true, cell: ({ rows }) => whole(rows) },
      { head: "Removed", numeric: true, cell: ({ removed }) => whole(removed) },
      {
        head: "They matched",
        cell: ({ matches }) =>
          matches.map(({ evaluation, rows }) => `${whole(rows)} in ${evaluation}`).join(", ") || undefined,
      },
    ]),
    sources
      .filter(({ examples }) => examples.length > 0)
      .map(({ source, examples }) =>
        folded(
          `Examples from ${source}`,
          table(examples, [
            { head: "Evaluation", cell: ({ evaluation }) => evaluation },
            { head: "Held-out problem", cell: ({ heldOut }) => heldOut },
            { head: "Training row", cell: ({ trained }) => trained },
          ]),
        ),
      ),
  ];
}
