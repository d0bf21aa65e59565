import { stripVTControlCharacters } from "node:util";
import type { StudyForecast } from "@crosstrain/study";

type PreviewedSource = StudyForecast["sources"][number];

const LONGEST_PIECE = 400;

function shown({ text, isLearnt }: PreviewedSource["example"][number]): string {
  const half = LONGEST_PIECE / 2;
  const short = text.length > LONGEST_PIECE ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
  const plain = stripVTControlCharacters(short).replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
  return isLearnt ? `⟦${plain}⟧` : plain;
}

const count = (value: number): string => value.toLocaleString("en-US");
const epochsText = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 2 });

/** What `--dry-run` says of a study's sources. */
export function sourceLines(sources: PreviewedSource[]): string[] {
  const lines = sources.flatMap(({ name, scorer, rows, tokens, example, epochs }) => {
    const sizes = Object.entries(rows).map(([split, size]) => `${count(size)} ${split}`);
    const read = Object.entries(epochs).map(([condition, times]) => `${epochsText(times)} in ${condition}`);
    return [
      `${name}: ${sizes.join(", ")} rows${tokens === undefined ? "" : `; ${count(tokens)} train tokens`}`,
      `  Scorer: ${scorer ?? "none, so only its loss can be measured"}`,
      ...(read.length > 0 ? [`  Epochs: ${read.join("; ")}`] : []),
      ...example
        .map(shown)
        .join("")
        .trimEnd()
        .split("\n")
        .map((line) => `  │ ${line}`),
      "",
    ];
  });
  const marksLoss = sources.some(({ example }) => example.some(({ isLearnt }) => isLearnt));
  return marksLoss ? [...lines, "The loss falls on the text in ⟦ ⟧.", ""] : lines;
}
