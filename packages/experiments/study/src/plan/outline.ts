/** All that results need of a study besides its stages' records. It is plain JSON, so that an export can carry it. */
import type { PluginRecord } from "@crosstrain/catalog";
import { SPLITS } from "@crosstrain/core";
import { rowLevelSchema } from "@crosstrain/dataset";
import {
  choiceSchema,
  comparisonPlanSchema,
  type MixSearchResults,
  straysWithin,
  type StudyContamination,
  settleSchema,
  studyResultsSchema,
  sweepPlanSchema,
} from "@crosstrain/results";
import { z } from "zod";
import type { ProblemSet } from "../data/problem-set.ts";
import { choiceOf, comparisonsIn } from "./choice.ts";
import type { StageGraph } from "./stage-graph.ts";
import type { Study } from "./study.ts";

const text = z.string();

const stageSchema = z.object({ id: text, kind: text, label: text, parent: text.optional() });

const conditionSchema = z.object({
  name: text,
  description: text.optional(),
  base: text,
  /** Stage ids, from the base's on. */
  training: z.array(text),
  measuring: z.array(z.object({ id: text, evaluations: z.array(text) })),
  paper: z.array(z.tuple([text, z.number()])),
});

const problemSetSchema: z.ZodType<ProblemSet> = z.object({
  evaluation: z.object({
    name: text,
    description: text.optional(),
    selection: z.object({
      config: text,
      split: z.enum(SPLITS),
      level: rowLevelSchema.optional(),
      reported: text.optional(),
    }),
    minimize: z.boolean().optional(),
    decoding: z.object({ temperature: z.number(), samples: z.int(), options: z.record(text, z.unknown()) }),
  }),
  task: text,
  problems: z.array(z.object({ id: text, prompt: text, groundTruth: text })),
  baselines: z.array(
    z.object({
      name: text,
      description: text.optional(),
      accuracy: z.number(),
      failures: z.array(z.int()).optional(),
    }),
  ),
});

export const outlineSchema = z.object({
  name: text,
  question: text.optional(),
  figures: studyResultsSchema.shape.figures,
  comparisons: z.array(comparisonPlanSchema),
  choice: choiceSchema.optional(),
  /** Those that every condition gets. */
  plannedSeeds: z.int().optional(),
  /** `strays` is how many of the budget's seeds may go against a verdict. */
  settle: settleSchema.extend({ strays: z.int().optional() }).optional(),
  contamination: studyResultsSchema.shape.contamination,
  sweeps: z.array(sweepPlanSchema).optional(),
  plugins: studyResultsSchema.shape.plugins,
  search: studyResultsSchema.shape.search,
  stages: z.array(stageSchema),
  conditions: z.array(conditionSchema),
  sets: z.array(problemSetSchema),
});

export type Outline = z.infer<typeof outlineSchema>;
export type StageOutline = z.infer<typeof stageSchema>;
export type ConditionOutline = z.infer<typeof conditionSchema>;

export interface PlannedStudy {
  study: Study;
  graph: StageGraph;
  /** By the evaluation's name. */
  sets: Map<string, ProblemSet>;
  contamination?: StudyContamination;
  /** Those that give the tasks which it trains or measures on. */
  plugins: PluginRecord[];
  /** The search whose pick it confirms. */
  search?: MixSearchResults;
}

export function outlineOf({ study, graph, sets, plugins, contamination, search }: PlannedStudy): Outline {
  const { sweeps, settle } = study;
  return {
    name: study.name,
    question: study.question,
    figures: study.figures,
    comparisons: study.comparisons.map((plan) => comparisonPlanSchema.parse(plan)),
    choice: choiceOf(study),
    plannedSeeds: study.seeds,
    settle: settle && {
      ...settle,
      strays: Math.max(0, straysWithin(settle.maxSeeds, comparisonsIn(study))),
    },
    contamination,
    search,
    sweeps: sweeps.length > 0 ? sweeps : undefined,
    plugins: plugins.length > 0 ? plugins : undefined,
    stages: graph.stages.map(({ id, kindName, label, parent }) => ({
      id,
      kind: kindName,
      label,
      parent: parent?.id,
    })),
    conditions: graph.conditions.map(({ condition, training, measuring }) => ({
      name: condition.name,
      description: condition.description,
      base: condition.stages[0]!.name,
      training: training.map(({ id }) => id),
      measuring: measuring.map(({ id, evaluations }) => ({
        id,
        evaluations: evaluations.map(({ name }) => name),
      })),
      paper: [...condition.paper],
    })),
    sets: [...sets.values()],
  };
}
