import type { Complain, KeyPath } from "@crosstrain/files";

type Keys = Record<string, unknown>;

export interface Entry {
  entry: Keys;
  /** Where it stands in the study file. */
  place: KeyPath;
  kindName: string;
  /** The file's `defaults`, by kind. */
  defaults: Record<string, Keys>;
}

/** Groups of options merge key by key. A mix of configs is one value, or a stage could never drop a config. */
const WHOLE_VALUES = ["train"];

function isKeys(value: unknown): value is Keys {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function has(value: unknown, [key, ...rest]: KeyPath): boolean {
  return key === undefined || (isKeys(value) && Object.hasOwn(value, key) && has(value[String(key)], rest));
}

/** Options travel as JSON, which would turn `.inf` and `.nan` into null. */
function refuseNonFinite(value: unknown, path: KeyPath, complain: Complain): void {
  if (typeof value === "number" && !Number.isFinite(value))
    throw complain(path, `is ${value}. Give a number.`);
  if (!isKeys(value)) return;
  for (const [key, inner] of Object.entries(value)) refuseNonFinite(inner, [...path, key], complain);
}

/** A complaint about a key goes to where that key was written: the entry itself, or the defaults. */
export function withDefaults(
  { entry, place, kindName, defaults }: Entry,
  complainInFile: Complain,
): { keys: Keys; complain: Complain } {
  const inherited = defaults[kindName] ?? {};
  const keys = { ...inherited, ...entry };
  for (const [key, own] of Object.entries(entry)) {
    const group = inherited[key];
    if (isKeys(own) && isKeys(group) && !WHOLE_VALUES.includes(key)) keys[key] = { ...group, ...own };
  }
  const complain: Complain = (path, message) => {
    const isInherited = !has(entry, path) && has(inherited, path);
    return complainInFile([...(isInherited ? ["defaults", kindName] : place), ...path], message);
  };
  refuseNonFinite(keys, [], complain);
  return { keys, complain };
}
