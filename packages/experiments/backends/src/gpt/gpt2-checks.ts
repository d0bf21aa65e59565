/** Asks the trainer about stages without running them: whether they can run, and what they read. */
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError } from "@crosstrain/core";
import type { Complain } from "@crosstrain/files";
import type { Machine } from "../process/machine.ts";
import { checkSpec, type SpecFault } from "../process/python-stage.ts";
import type { StageData } from "../stage-data.ts";
import type { SourcePreview } from "../stage-kind.ts";
import type { Gpt2Inputs, Options, Place } from "./gpt2-inputs.ts";
import { GPT2_WEIGHTS, RUNNER_KEYS, TRAINER, type TrainerStage } from "./gpt2-trainer.ts";

/** Stand-ins for the files, which a check of keys does not open. */
const SOME_INPUTS: Record<TrainerStage, Options> = {
  pretrain: { tokenizer: "tokenizer.json", train: ["rows.arrow"] },
  sft: { train: [{ files: ["rows.arrow"] }] },
  rl: { from: GPT2_WEIGHTS, train: [{ files: ["rows.arrow"] }] },
  evaluate: { from: GPT2_WEIGHTS, problems: [{ files: ["rows.arrow"] }] },
};

export interface Subject {
  inputs: Gpt2Inputs;
  data: StageData;
  /** The settings of the base, whose model may not exist yet. */
  base: unknown;
  machine: Machine;
}

interface Round {
  place: Promise<Place>;
  /** Settles once every member has written its files. */
  ready: Promise<unknown>;
  preparing: Promise<unknown>[];
  answered: number;
}

const openRounds = new WeakMap<StageData, Round>();

/** Questions that come together share their files and one process, which reads and fits each source once. */
function joinRound(data: StageData): Round {
  const round: Round = openRounds.get(data) ?? {
    place: mkdtemp(join(tmpdir(), "crosstrain-")).then((folder) => ({ data, folder, isCheck: true })),
    ready: setImmediate().then(() => {
      openRounds.delete(data);
      return Promise.allSettled(round.preparing);
    }),
    preparing: [],
    answered: 0,
  };
  openRounds.set(data, round);
  return round;
}

async function ask<T>(
  { inputs, data, base }: Subject,
  ownKeys: (place: Place) => Promise<Options>,
  question: (keys: Options, scratchFile: string) => Promise<T>,
): Promise<T> {
  const round = joinRound(data);
  const keys = round.place.then(async (place) => ({
    formatVersion: 1,
    ...inputs.keys(place, base),
    ...(await inputs.baseKeys(place, base)),
    ...(await ownKeys(place)),
  }));
  const member = round.preparing.push(keys);
  keys.catch(() => {});
  const { folder } = await round.place;
  try {
    await round.ready;
    return await question(await keys, join(folder, `answer-${member}.json`));
  } finally {
    if (++round.answered === round.preparing.length) await rm(folder, { recursive: true, force: true });
  }
}

export async function checkTrainerOptions(
  stage: TrainerStage,
  options: Options,
  machine: Machine,
  complain: Complain,
): Promise<void> {
  const taken = Object.keys(options).find((key) => RUNNER_KEYS.includes(key));
  if (taken) throw complain([taken], "is set by the runner. Remove it.");
  const spec = { formatVersion: 1, stage, out: ".", ...SOME_INPUTS[stage], device: machine.device };
  const fault = await checkSpec(TRAINER, { ...spec, ...options }, machine);
  if (fault === undefined) return;
  throw Object.hasOwn(options, fault.key[0] ?? "")
    ? complain(fault.key, fault.detail)
    : complain([], `is refused by the trainer: ${sentenceOf(fault)}`);
}

function sentenceOf({ key, detail }: SpecFault): string {
  return `${key.join(".")} ${detail}`.trim();
}

/** Checks a stage's options, and has the trainer read what the stage will: the keys of a `preflight` spec. */
export function checkTrainer(
  subject: Subject,
  { stage, options }: { stage: TrainerStage; options: Options },
  reads: (place: Place) => Promise<Options>,
  complain: Complain,
): Promise<void> {
  const { machine } = subject;
  // A launcher's GPUs may be on other machines.
  const device = machine.launcher ? "auto" : machine.device;
  return ask(subject, reads, async (keys) => {
    const [ofOptions, ofRows] = await Promise.allSettled([
      checkTrainerOptions(stage, options, machine, complain),
      checkSpec(TRAINER, { ...keys, stage: "preflight", device }, machine),
    ]);
    if (ofOptions.status === "rejected") throw ofOptions.reason;
    if (ofRows.status === "rejected") throw ofRows.reason;
    if (ofRows.value) throw complain([], `cannot run. ${sentenceOf(ofRows.value)}`);
  });
}

export interface RowsReport {
  /** One for each set of the mix. */
  sources: Omit<SourcePreview, "config">[];
  /** `piece` is the part that was read of a long text. */
  rows: [set: number, row: number, piece: string | null][];
}

/** `reads` gives the keys of a `rows` spec. */
export function reportRows(subject: Subject, reads: (place: Place) => Promise<Options>): Promise<RowsReport> {
  return ask(subject, reads, async (keys, report) => {
    const fault = await checkSpec(TRAINER, { ...keys, stage: "rows", report }, subject.machine);
    if (fault) throw new InputError(sentenceOf(fault));
    return JSON.parse(await readFile(report, "utf8")) as RowsReport;
  });
}
