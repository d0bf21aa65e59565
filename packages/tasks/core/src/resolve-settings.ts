import type { InputError } from "./errors.ts";
import { settingsAt } from "./ladder.ts";
import type { Configurable, RowLevel, Settings, SettingSpec } from "./settings.ts";

function numberFault(value: unknown, min: number, max: number, whole: boolean): string | undefined {
  const found = value === undefined ? "is missing" : `is ${JSON.stringify(value)?.slice(0, 60)}`;
  if (typeof value !== "number" || !(whole ? Number.isSafeInteger(value) : Number.isFinite(value))) {
    return `${found}. Give ${whole ? "a whole number" : "a number"}.`;
  }
  if (value < min) return `${found}. Give at least ${min}.`;
  return value > max ? `${found}. Give at most ${max}.` : undefined;
}

function faultOf(spec: SettingSpec, value: unknown): string | undefined {
  switch (spec.type) {
    case "json":
      return undefined;
    case "flag":
      return typeof value === "boolean" ? undefined : `is ${JSON.stringify(value)}. Give true or false.`;
    case "share":
      return numberFault(value, 0, 1, false);
    case "integer":
      return numberFault(value, spec.min, spec.max, true);
    case "range": {
      if (!Array.isArray(value) || value.length !== 2) {
        return "is not a range. Give [lowest, highest], or one number.";
      }
      const [low, high] = value.map((end) => numberFault(end, spec.min, spec.max, true));
      return low ?? high ?? (value[0] > value[1] ? "runs downward. Give [lowest, highest]." : undefined);
    }
  }
}

/** A level's settings with a user's changes, checked one by one and together. It uses no schema library, since Python runs it too. */
export function resolveSettings(
  owner: Configurable,
  level: RowLevel,
  changes: object,
  complain: (path: readonly string[], message: string) => InputError,
): Settings {
  const given: Record<string, unknown> = { ...settingsAt(owner, level), ...changes };
  const known = Object.keys(owner.settings);
  const stray = Object.keys(given).find((key) => !known.includes(key));
  if (stray !== undefined) {
    const others = known.length > 0 ? `, or use one of: ${known.join(", ")}` : "";
    throw complain([stray], `is not a known key. Remove it${others}.`);
  }
  const resolved: Record<string, unknown> = {};
  for (const [key, spec] of Object.entries(owner.settings)) {
    const value =
      spec.type === "range" && typeof given[key] === "number" ? [given[key], given[key]] : given[key];
    const fault = faultOf(spec, value);
    if (fault) throw complain([key], fault);
    if (value !== undefined) resolved[key] = value;
  }
  const fault = owner.checkSettings?.(resolved as Settings);
  if (fault)
    throw complain(fault.key ? [fault.key] : [], `does not fit the other settings: ${fault.message}`);
  return resolved as Settings;
}
