/** A short study file, read as a search for a mix. The search, and not the file, says what its conditions are. */
import { SMALL_GPT } from "@crosstrain/backends";
import { checkSchema, type Complain, type KeyPath, without, type YamlFile } from "@crosstrain/files";
import { type Mix, MIX_LIMITS } from "@crosstrain/mixing";
import { z } from "zod";
import type { Course } from "../plan/courses.ts";
import type { Keys } from "../plan/short-form.ts";
import { studyOf, type StudyText } from "../plan/study-file.ts";
import { studyFileSchema } from "../plan/study-schema.ts";
import type { Study } from "../plan/study.ts";
import { findSweptKeys } from "../plan/swept-keys.ts";

const SYNONYMS = { targets: "target", candidates: "auxiliaries" };
const SEARCH_KEYS = ["proxy", "maxEpochs", "budget", "filler"];
const FOR_STUDY = [
  "shares",
  "comparisons",
  "figures",
  "paper",
  "bases",
  "stages",
  "conditions",
  "evaluations",
];

const keys = z.record(z.string(), z.unknown());

const proxySchema = z.preprocess(
  (value) => (typeof value === "string" || "kind" in Object(value) ? { model: value } : value),
  z
    .strictObject({
      model: z.unknown(),
      method: z.unknown(),
      command: keys,
      defaults: z.record(z.string(), keys),
    })
    .partial(),
);

export const searchSchema = z.object({
  proxy: proxySchema.optional(),
  maxEpochs: z.number().positive().optional(),
  budget: studyFileSchema.shape.budget
    .unwrap()
    .extend({ searchRuns: z.int().min(1).max(MIX_LIMITS.runs).optional() })
    .default({}),
  filler: z
    .literal(false, "is for crosstrain study. List filler among the candidates to measure it.")
    .optional(),
});

/** A condition of the search or of its confirmation. */
export interface NamedMix {
  name: string;
  description?: string;
  mix: Mix;
  /** Those that the study listed when it was proposed. By default, those that it lists now. */
  sources?: string[];
}

export interface MixFile {
  /** The target alone, and all the sources together. So it uses all the data that any mix will. */
  survey: Study;
  /** The targets alone, in the shares of their weights. */
  alone: Mix;
  candidates: string[];
  maxEpochs?: number;
  budget: z.infer<typeof searchSchema>["budget"];
  /** Its name, where there is one. */
  proxy?: string;
  complain: Complain;
  /** The first mix is the control. Without `isSearch`, it is of the real model. */
  studyOf(mixes: NamedMix[], isSearch: boolean): Study;
}

function withSynonyms({ value, complain }: YamlFile): { value: Keys; complain: Complain } {
  const written = checkSchema(keys, value, complain);
  const used = Object.entries(SYNONYMS).filter(([synonym]) => synonym in written);
  for (const [synonym, key] of used)
    if (key in written) throw complain([synonym], `means the same as ${key}. Give one of the two.`);
  if (!("candidates" in written || "auxiliaries" in written))
    throw complain(
      ["candidates"],
      "is missing. A search needs a model, a target and the candidates to mix with it.",
    );
  const asWritten = (key: KeyPath[number]): KeyPath[number] =>
    used.find((pair) => pair[1] === key)?.[0] ?? key;
  return {
    value: {
      ...without(Object.keys(SYNONYMS), written),
      ...Object.fromEntries(used.map(([synonym, key]) => [key, written[synonym]])),
    },
    complain: (path, message) => complain([...path.slice(0, 1).map(asWritten), ...path.slice(1)], message),
  };
}

const baseOf = (model: unknown): Keys =>
  typeof model === "string"
    ? model === SMALL_GPT
      ? { kind: model }
      : { kind: "model", model }
    : Object(model);

/** Settings such as a learning rate suit one kind of model, so a proxy of another kind takes none of the file's. */
function withProxy(value: Keys, complain: Complain, proxy: z.infer<typeof proxySchema>): YamlFile {
  const { model = value.model, defaults: own = {} } = proxy;
  const isAlike = baseOf(model).kind === baseOf(value.model).kind;
  const given = keys.parse(value.defaults ?? {}) as Record<string, Keys>;
  const inherited = isAlike ? given : { source: given.source ?? {} };
  const kinds = [...new Set([...Object.keys(inherited), ...Object.keys(own)])];
  const defaults = Object.fromEntries(kinds.map((kind) => [kind, { ...inherited[kind], ...own[kind] }]));
  const method = proxy.method ?? (isAlike || value.method === "sft" ? value.method : undefined);
  // The small GPT brings its own trainer, and any other model goes through the user's.
  const command = baseOf(model).kind === SMALL_GPT ? undefined : (value.command ?? proxy.command);
  const changed = { model, method, defaults, command: command && { ...command, ...proxy.command } };
  const isOwn = ([key, kind, inner]: KeyPath): boolean => {
    if (key === "defaults") return own[String(kind)]?.[String(inner)] !== undefined;
    return key === "command" ? proxy.command?.[String(kind)] !== undefined : String(key) in proxy;
  };
  const merged = Object.entries({ ...without(command ? [] : ["scores"], value), ...changed });
  return {
    value: Object.fromEntries(merged.filter(([, given]) => given !== undefined)),
    complain: (path, message) => complain(isOwn(path) ? ["proxy", ...path] : path, message),
  };
}

function proxyName(model: unknown): string {
  const base = baseOf(model);
  return typeof base.model === "string"
    ? base.model
    : base.kind === SMALL_GPT
      ? "the small GPT"
      : "a cheaper run";
}

function courseOf({ name, description = "", mix, sources }: NamedMix): Course {
  return { name, description, legs: [{ name, train: mix }], sources };
}

export function readMixFile(text: StudyText, data?: string): MixFile {
  const { value: written, complain } = withSynonyms(text);
  const stray = FOR_STUDY.find((key) => key in written);
  if (stray)
    throw complain([stray], "is for crosstrain study. A search chooses its own conditions, so leave it out.");
  const { proxy, maxEpochs, budget } = checkSchema(searchSchema, written, complain);
  const seeds =
    budget.seeds ??
    checkSchema(z.object({ seeds: studyFileSchema.shape.seeds.unwrap().optional() }), written, complain)
      .seeds;
  const value = { ...without(SEARCH_KEYS, written), filler: false, budget: seeds ? { seeds } : {} };

  const read = (form: YamlFile, mixesOf: (alone: Mix, candidates: string[]) => NamedMix[]): Study => {
    const [swept] = findSweptKeys(form.value, form.complain).filter(({ values }) => values.length > 1);
    if (swept)
      throw form.complain(
        [...swept.owner, ...swept.path],
        "is a list. A search varies only the mix, so give one value.",
      );
    return studyOf(
      { ...form, file: text.file },
      { data, planner: (...named) => mixesOf(...named).map(courseOf) },
    );
  };
  let sources!: Pick<MixFile, "alone" | "candidates">;
  const survey = read({ value, complain }, (alone, candidates) => {
    sources = { alone, candidates };
    const all = Object.fromEntries([...Object.keys(alone), ...candidates].map((source) => [source, 1]));
    return [
      { name: "the target alone", mix: alone },
      { name: "equal shares", mix: all },
    ];
  });
  if (survey.targets.some(({ validation }) => !validation))
    throw complain(
      ["scores"],
      "needs a `validation` and a `test` evaluation. A search must not choose on what confirms it.",
    );
  if (Object.keys(sources.alone).length + sources.candidates.length > MIX_LIMITS.sources)
    throw complain(["auxiliaries"], `are too many. A search takes at most ${MIX_LIMITS.sources} sources.`);
  const searched = proxy ? withProxy(value, complain, proxy) : { value, complain };
  return {
    ...sources,
    survey,
    maxEpochs,
    budget: { ...budget, seeds },
    proxy: proxy && proxyName(proxy.model ?? written.model),
    complain,
    studyOf: (mixes, isSearch) => read(isSearch ? searched : { value, complain }, () => mixes),
  };
}
