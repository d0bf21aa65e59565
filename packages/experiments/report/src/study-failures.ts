/** Why rollouts failed, and apart from that, why solved ones got less than full marks. */
import { percent } from "@crosstrain/core";
import { failuresOf, type ReasonShare, type StudyResults } from "@crosstrain/results";
import { sum } from "d3-array";
import { definitions, type Gallery } from "./components.ts";
import type { Figure } from "./figure.ts";
import { distinct, groupBy } from "./format.ts";
import type { Content } from "./markup.ts";
import { MUTED, seriesColours } from "./palette.ts";
import { SHARE_AXIS } from "./row-chart.ts";
import { stackFigure } from "./stack-chart.ts";
import { byEvaluation, optionalPercent, type ScoreRow } from "./study-lookup.ts";

type Kind = keyof ReturnType<typeof failuresOf>;

const REASONS_DRAWN = 7;

const total = (shares: readonly ReasonShare[]): number => sum(shares, ({ share }) => share);

/** Over all evaluations, so that a reason keeps its colour from one to the next. */
function commonest({ conditions }: StudyResults, kind: Kind): string[] {
  const shares = conditions.flatMap(({ scores }) => scores.flatMap((score) => failuresOf(score)[kind]));
  return groupBy(shares, ({ reason }) => reason)
    .sort(([, a], [, b]) => total(b) - total(a))
    .slice(0, REASONS_DRAWN)
    .map(([reason]) => reason);
}

function reasonsFigure(
  scores: ScoreRow[],
  kind: Kind,
  named: string[],
  heading: Pick<Figure, "name" | "title" | "note">,
): Figure {
  const colourOf = seriesColours(named);
  return stackFigure({
    ...SHARE_AXIS,
    ...heading,
    axisLabel: "Share of all rollouts",
    heads: [kind === "failed" ? "Failed" : "No bonus", "Most often", "Cut off"],
    parts: [
      ...named.map((reason) => ({ label: reason, colour: colourOf(reason) })),
      { label: "other reasons", colour: MUTED },
    ],
    rows: scores.map((score) => {
      const shares = failuresOf(score)[kind];
      return {
        label: score.condition,
        value: percent(total(shares)),
        details: [shares[0]?.reason, kind === "failed" ? optionalPercent(score.cutOff) : undefined],
        amounts: [
          ...named.map((name) => total(shares.filter(({ reason }) => reason === name))),
          total(shares.filter(({ reason }) => !named.includes(reason))),
        ],
      };
    }),
  });
}

export function failuresSection(
  results: StudyResults,
  gallery: Gallery,
  meanings: Readonly<Record<string, string>>,
): Content {
  const [failed, lostBonus] = [commonest(results, "failed"), commonest(results, "lostBonus")];
  return byEvaluation(results, ({ name }, scores) => {
    const graded = scores.filter(({ reasons }) => reasons.length > 0);
    const reasonsOf = (kind: Kind): string[] =>
      distinct(graded.flatMap((score) => failuresOf(score)[kind].map(({ reason }) => reason)));
    const explained = (kind: Kind): Content =>
      definitions(
        reasonsOf(kind).flatMap((reason) =>
          Object.hasOwn(meanings, reason) ? [[reason, meanings[reason]]] : [],
        ),
      );
    return (
      graded.length > 0 && [
        gallery.show(
          reasonsFigure(graded, "failed", failed, {
            name: `failures ${name}`,
            title: `Why rollouts failed on ${name}`,
            note: "By the verifier's reason, over all seeds. Each bar is 100% minus the accuracy.",
          }),
        ),
        explained("failed"),
        reasonsOf("lostBonus").length > 0 && [
          gallery.show(
            reasonsFigure(graded, "lostBonus", lostBonus, {
              name: `lost bonus ${name}`,
              title: `Solved on ${name}, but without the bonus`,
              note: "These rollouts count as solved. They only miss the small extra reward for a clean ending.",
            }),
          ),
          explained("lostBonus"),
        ],
      ]
    );
  });
}
