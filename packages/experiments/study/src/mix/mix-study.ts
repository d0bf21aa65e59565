/** A mix file with its data open. It lays out the stages of the search's runs, and those of the confirmation. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, quote } from "@crosstrain/core";
import type { Mix } from "@crosstrain/mixing";
import { isCurveOutcome, mixText, seedsForVerdict } from "@crosstrain/results";
import { withMetric } from "../data/problem-set.ts";
import { comparisonsIn, twinsOf } from "../plan/choice.ts";
import {
  layOut,
  outOf,
  type PreparedStudy,
  prepareRead,
  type PrepareOptions,
  prepareStudy,
} from "../plan/prepare-study.ts";
import { readStudyText, type StudyText } from "../plan/study-file.ts";
import { RESULTS_FILE } from "../run/results-files.ts";
import { seedsIn } from "../run/run-folder.ts";
import { lossTwinOf } from "./guided-runs.ts";
import { type MixFile, type NamedMix, readMixFile } from "./mix-file.ts";
import {
  type Finalists,
  FIRST_SEARCH_SEED,
  holdsSearch,
  type LoggedRun,
  readSearchLog,
  type SearchLog,
} from "./search-log.ts";

export type Part = keyof Finalists;

/** `name` is its condition's. */
export type PlannedRun = LoggedRun & { name: string };

export function isSameMix(a: Mix, b: Mix): boolean {
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([source, share]) => Math.abs(b[source]! - share) < 1e-9)
  );
}

export class MixStudy {
  readonly sources: string[];

  private constructor(
    readonly file: MixFile,
    /** The real model, on the target alone and on all the sources. */
    readonly survey: PreparedStudy,
    readonly log: SearchLog,
  ) {
    this.sources = [...Object.keys(file.alone), ...file.candidates];
  }

  /** `text` stands in for the file's own. */
  static async open(options: PrepareOptions, text?: StudyText): Promise<MixStudy> {
    const file = readMixFile(text ?? (await readStudyText(options.study)), options.data);
    const out = outOf(file.survey, options);
    const log = await readSearchLog(out);
    if (!log && (seedsIn(out).length > 0 || existsSync(join(out, RESULTS_FILE))))
      throw new InputError(`${out} holds the runs of crosstrain study. Give the search another --out.`);
    return new MixStudy(file, await prepareRead(file.survey, out, options), log ?? { runs: [] });
  }

  /** The search's model on these runs, measured on no test problem. The first condition is the target alone. */
  search(runs: Omit<PlannedRun, "id" | "seed">[]): Promise<PreparedStudy> {
    const control = { name: "target alone", mix: this.file.alone, sources: this.sources };
    const study = this.file.studyOf([control, ...runs], true);
    const targets = study.targets.map(({ validation, weight }) => ({ test: validation!, weight }));
    const isReported = study.evaluations.some(({ selection }) => selection.reported);
    const guards = study.guards.map(({ evaluation, tolerance }) => ({
      evaluation: (isReported ? undefined : twinsOf(study, evaluation).validation) ?? evaluation,
      tolerance,
    }));
    const names = [...targets.map(({ test }) => test), ...guards.map(({ evaluation }) => evaluation)];
    const evaluations = study.evaluations.filter(({ name }) => names.includes(name));
    const { data } = this.survey;
    // After RL, a model need not word its replies as the solutions do.
    const imitates = study.conditions.every(({ stages }) => stages.at(-1)!.kind.unscored);
    const losses = evaluations
      .filter(({ name, selection }) => !selection.reported && targets.some(({ test }) => test === name))
      .filter((each) => imitates && !study.outcome && withMetric(each, data).metric === "accuracy")
      .filter(({ selection }) => !data.scorers.get(selection.config)?.includes(":"))
      .map((each) => ({ ...each, name: lossTwinOf(each.name), metric: "loss" as const }));
    return layOut(
      { ...study, targets, guards, evaluations: [...evaluations, ...losses], settle: undefined },
      this.survey,
    );
  }

  /** The logged runs that the study, as it now stands, would train in the same way. */
  async currentRuns(): Promise<{ runs: PlannedRun[]; prepared: PreparedStudy }> {
    const named = this.log.runs.map((run, place) => ({ ...run, name: `run ${place + 1}` }));
    const isKnown = (source: string): boolean => this.sources.includes(source);
    const known = named
      .filter(({ mix }) => Object.keys(mix).every(isKnown))
      .map((run) => ({ ...run, sources: run.sources.filter(isKnown) }));
    const prepared = await this.search(known.length > 0 ? known : [this.together]);
    const runs = known.filter(
      ({ id }, place) => prepared.graph.conditions[place + 1]!.training.at(-1)!.id === id,
    );
    return { runs, prepared };
  }

  /** All the sources in equal weights. Whatever can train on this can train on any mix. */
  get together(): Omit<PlannedRun, "id" | "seed"> {
    const { sources } = this;
    return { name: "together", mix: Object.fromEntries(sources.map((source) => [source, 1])), sources };
  }

  /** By part. A mix that two parts come to has one name. */
  namesOf(finalists: Finalists): [Part, NamedMix][] {
    const targets = Object.keys(this.file.alone);
    const only = Object.keys(finalists.single ?? {}).find((source) => !targets.includes(source));
    const names = {
      alone: `${targets.join(" and ")} alone`,
      pick: "picked mix",
      single: `only ${only} added`,
      equal: "equal shares",
    };
    const parts = (Object.keys(names) as Part[]).filter((part) => finalists[part]);
    return parts.map((part) => {
      const mix = finalists[part]!;
      const name = names[parts.find((other) => isSameMix(finalists[other]!, mix))!];
      return [part, { name, mix, description: `Trained on ${mixText(mix)}.` }];
    });
  }

  /** Each finalist against the target alone, and the pick against the others, with the real model. */
  confirmation(finalists: Finalists): Promise<PreparedStudy> {
    const named = new Map(this.namesOf(finalists));
    const mixes = [...new Map([...named.values()].map((each) => [each.name, each])).values()];
    const [control, pick] = [named.get("alone")!.name, named.get("pick")!.name];
    const rivals = mixes
      .map(({ name }) => name)
      .filter((name) => pick !== control && ![control, pick].includes(name));
    const read = this.file.studyOf(mixes, false);
    const comparisons = rivals.flatMap((rival) =>
      read.targets.map(({ test }) => ({
        name: `${pick} against ${rival}, on ${read.targets.length > 1 ? test : "test problems"}`,
        treatment: pick,
        control: rival,
        evaluation: test,
        outcome: isCurveOutcome(read.outcome) ? undefined : read.outcome,
      })),
    );
    const study = { ...read, comparisons };
    // By default, as in any study, a verdict may stand though one seed goes against it.
    const maxSeeds = this.file.budget.seeds ?? seedsForVerdict(comparisonsIn(study), 1);
    return layOut({ ...study, settle: { ...study.settle, maxSeeds } }, this.survey);
  }
}

/** The study that made a folder, which may be a search's. Then `seed` tells the search from its confirmation. */
export async function prepareFolder(options: PrepareOptions, seed = 0): Promise<PreparedStudy> {
  if (!options.out || !(await holdsSearch(options.out))) return prepareStudy(options);
  const study = await MixStudy.open(options);
  if (seed >= FIRST_SEARCH_SEED) return (await study.currentRuns()).prepared;
  const { finalists } = study.log;
  const again = "Run crosstrain mix again first.";
  if (!finalists) throw new InputError(`The search in ${options.out} has picked no mix yet. ${again}`);
  const gone = Object.values(finalists)
    .flatMap((mix) => Object.keys(mix))
    .find((source) => !study.sources.includes(source));
  if (gone) throw new InputError(`The study no longer lists ${quote(gone)}. ${again}`);
  return study.confirmation(finalists);
}

/** The output folder, with nothing built. */
export async function mixFolderOf(options: PrepareOptions): Promise<string> {
  return options.out ?? outOf(readMixFile(await readStudyText(options.study), options.data).survey, options);
}
