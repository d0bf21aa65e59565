/** Each source as the study's models will see it, and how often each condition reads it. */
import type { Machine, SourcePreview } from "@crosstrain/backends";
import { type Split, SPLITS } from "@crosstrain/core";
import { conversationOf } from "@crosstrain/leaks";
import type { StudyData } from "../data/study-data.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { earlierSettings, isTraining } from "../plan/stage-graph.ts";
import { usesOf } from "../plan/study-tasks.ts";

export interface PreviewedSource {
  name: string;
  /** Absent where no answer can be checked. */
  scorer?: string;
  /** Of the splits in use. Train rows are counted without those that leak. */
  rows: Partial<Record<Split, number>>;
  /** Of its train rows, once, for the first model that reads them. */
  tokens?: number;
  example: SourcePreview["example"];
  /** By condition, where it is trained on. */
  epochs: Record<string, number>;
}

/** For a source that no model is trained on. */
async function plainExample(name: string, split: Split, data: StudyData): Promise<SourcePreview["example"]> {
  for await (const row of data.source(name)!.splits[split]!.read()) {
    const turns = "text" in row ? [row.text] : conversationOf(row).turns.map(({ content }) => content);
    return [{ text: turns.join("\n"), isLearnt: false }];
  }
  return [];
}

export async function previewSources(
  { study, graph, data }: PreparedStudy,
  machine: Machine,
): Promise<PreviewedSource[]> {
  const byStage = new Map(
    await Promise.all(
      graph.stages.filter(isTraining).map(async (stage) => {
        const { kind, settings } = stage.definition;
        return [
          stage,
          (await kind.preview?.(settings, machine, data, earlierSettings(stage))) ?? [],
        ] as const;
      }),
    ),
  );
  const uses = usesOf(study).filter(({ config, split }) => data.rowCount(config, split) > 0);
  const sources: PreviewedSource[] = [];
  for (const name of new Set(uses.map(({ config }) => config))) {
    const own = (previews: readonly SourcePreview[]): SourcePreview[] =>
      previews.filter(({ config }) => config === name);
    const splits = SPLITS.filter((split) => uses.some((use) => use.config === name && use.split === split));
    const [first] = own([...byStage.values()].flat());
    const epochs = graph.conditions.map(({ condition, training }) => {
      const read = own(training.flatMap((stage) => byStage.get(stage)!)).reduce(
        (sum, { rowsRead }) => sum + rowsRead,
        0,
      );
      return [condition.name, read / data.rowCount(name, "train")] as const;
    });
    const { kind, scorer } = data.source(name)!;
    sources.push({
      name,
      scorer:
        kind === "corpus" ? undefined : (scorer ?? (data.sources(name, splits[0]!).join(", ") || undefined)),
      rows: Object.fromEntries(splits.map((split) => [split, data.rowCount(name, split)])),
      tokens: first?.tokens,
      example: first?.example ?? (await plainExample(name, splits[0]!, data)),
      epochs: Object.fromEntries(epochs.filter(([, count]) => count > 0)),
    });
  }
  return sources;
}
