/** A list in place of a stage's single value stands for one version of the study for each of its values. */
import { type Complain, type KeyPath, keyName } from "@crosstrain/files";

const MAX_VERSIONS = 64;

/** These take a list as one value, so only a list of lists or of mixes sweeps them. */
const LIST_KEYS = ["train", "adaptive", "validate", "wording", "stopTokens", "files", "heldOut"];

/** What a step holds. More of it means fewer steps, so that every version has the same compute. */
const STEP_SIZE_KEYS = ["prompts", "samples", "batchTokens"];

type Keys = Record<string, unknown>;

export interface SweptKey {
  /** Such as `learningRate` or `optimizer.headRate`. It says whose key it is where two share that name. */
  name: string;
  /** The stage or the defaults that hold it. */
  owner: KeyPath;
  /** From the owner on. */
  path: KeyPath;
  values: unknown[];
}

export interface Version {
  /** For each swept key, the place of its value. */
  picks: number[];
  /** The study file with those values. */
  value: unknown;
}

function isKeys(value: unknown): value is Keys {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function at(value: unknown, path: KeyPath): Keys {
  return path.reduce((inner, key) => (inner as Keys | undefined)?.[String(key)], value) as Keys;
}

function entriesOf(value: unknown): [string, unknown][] {
  return isKeys(value) ? Object.entries(value) : [];
}

/** Unlike `structuredClone`, it parts the stages that YAML's aliases have made one object. */
function copyOf(value: unknown): unknown {
  return isKeys(value)
    ? Object.fromEntries(entriesOf(value).map(([key, inner]) => [key, copyOf(inner)]))
    : value;
}

function listsIn(keys: unknown, path: KeyPath): { path: KeyPath; values: unknown[] }[] {
  return entriesOf(keys).flatMap(([key, value]) => {
    // An endpoint's `request` goes to its server as it is, and a command's `run` to its program.
    if (["request", "run", "kind"].includes(key)) return [];
    if (!Array.isArray(value)) return listsIn(value, [...path, key]);
    const isOneValue =
      LIST_KEYS.includes(key) && (value.length < 2 || value.every((item) => typeof item === "string"));
    return isOneValue ? [] : [{ path: [...path, key], values: value }];
  });
}

export function showValue(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function findSweptKeys(file: unknown, complain: Complain): SweptKey[] {
  const owners = ["defaults", "bases", "stages"]
    .flatMap((section) => entriesOf(at(file, [section])).map(([name]) => [section, name]))
    .filter(([section, name]) => !(section === "defaults" && (name === "evaluate" || name === "source")));
  const found = [...owners, ["model"]].flatMap((owner) =>
    listsIn(at(file, owner), []).map((list) => ({ ...list, owner })),
  );
  if (Array.isArray(at(file, ["model"])))
    found.push({ owner: [], path: ["model"], values: at(file, ["model"]) as never });
  let versions = 1;
  return found.map(({ owner, path, values }) => {
    const place = [...owner, ...path];
    if (values.length === 0) throw complain(place, "is empty. Give a value, or a list of values to try.");
    if (new Set(values.map(showValue)).size < values.length) throw complain(place, "repeats a value.");
    if ((versions *= values.length) > MAX_VERSIONS)
      throw complain(
        place,
        `makes ${versions} combinations with the lists before it. The limit is ${MAX_VERSIONS}.`,
      );
    const isShared = found.filter((other) => keyName(other.path) === keyName(path)).length > 1;
    return { name: keyName(isShared ? place.slice(1) : path), owner, path, values };
  });
}

/** Scales the steps of each stage that takes its step's size from this key, as against the first value. */
function keepCompute(
  file: unknown,
  { owner, path, values }: SweptKey,
  value: unknown,
  complain: Complain,
): void {
  const key = keyName(path);
  const [first] = values;
  if (!STEP_SIZE_KEYS.includes(key) || typeof value !== "number" || typeof first !== "number") return;
  const keys = at(file, owner);
  const inherited = at(file, ["defaults", String(keys.kind)]);
  const heirs = ["bases", "stages"]
    .flatMap((section) => entriesOf(at(file, [section])).map(([, stage]) => stage))
    .filter(
      (stage) =>
        owner[0] === "defaults" &&
        isKeys(stage) &&
        stage.kind === owner[1] &&
        "steps" in stage &&
        !(key in stage),
    );
  for (const holder of [keys, ...(heirs as Keys[])]) {
    const steps = holder.steps ?? inherited?.steps;
    const scaled = (Number(steps) * first) / value;
    if (steps === undefined)
      throw complain(
        [...owner, key],
        "is a list, so give steps beside it: they are scaled to keep compute equal.",
      );
    if (!Number.isInteger(scaled))
      throw complain(
        [...owner, key],
        `has ${value}, at which equal compute takes ${scaled.toFixed(1)} steps. Make steps × ${first} a multiple of it.`,
      );
    holder.steps = scaled;
  }
}

export function versionsOf(file: unknown, swept: SweptKey[], complain: Complain): Version[] {
  const combinations = swept.reduce<number[][]>(
    (earlier, { values }) => earlier.flatMap((picks) => values.map((_, pick) => [...picks, pick])),
    [[]],
  );
  return combinations.map((picks) => {
    if (swept.length === 0) return { picks, value: file };
    const value = copyOf(file);
    for (const [index, { owner, path, values }] of swept.entries())
      at(value, [...owner, ...path.slice(0, -1)])[String(path.at(-1))] = values[picks[index]!];
    for (const [index, key] of swept.entries()) keepCompute(value, key, key.values[picks[index]!], complain);
    return { picks, value };
  });
}
