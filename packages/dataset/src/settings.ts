import type { Configurable, Level, Settings, SettingSpec } from "@crosstrain/core";
import { checkSchema, type Complain } from "@crosstrain/files";
import { z } from "zod";

function schemaOf(spec: SettingSpec): z.ZodType {
  if (!("min" in spec)) return spec.type === "flag" ? z.boolean() : z.number().min(0).max(1);
  const integer = z.int().min(spec.min).max(spec.max);
  if (spec.type === "integer") return integer;
  return z.preprocess(
    (value) => (typeof value === "number" ? [value, value] : value),
    z
      .tuple([integer, integer], "is not a range. Give [lowest, highest], or one number.")
      .refine(([low, high]) => low <= high, "runs downward. Give [lowest, highest]."),
  );
}

/** A level's settings with a recipe's changes, checked one by one and together. */
export function resolveSettings(
  owner: Configurable,
  level: Level,
  changes: object,
  complain: Complain,
): Settings {
  const shape = Object.fromEntries(
    Object.entries(owner.settings).map(([key, spec]) => [key, schemaOf(spec)]),
  );
  const settings = checkSchema(
    z.strictObject(shape),
    { ...owner.levels[level], ...changes },
    complain,
  ) as Settings;
  const fault = owner.checkSettings?.(settings);
  if (fault) throw complain([fault.key], `does not fit the other settings: ${fault.message}`);
  return settings;
}
