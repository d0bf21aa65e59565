import { z } from "zod";

/** One config, a list of them in equal shares, or configs with weights. Sorted, since order means nothing. */
export const configMix = z
  .preprocess(
    (value) => {
      const names: unknown = typeof value === "string" ? [value] : value;
      return Array.isArray(names) && names.every((name) => typeof name === "string")
        ? Object.fromEntries(names.map((name) => [name, 1]))
        : value;
    },
    z
      .record(z.string(), z.number().positive(), {
        error: "needs a config's name, a list of names, or names with weights.",
      })
      .refine((weights) => Object.keys(weights).length > 0, "is empty. Name a config of the dataset."),
  )
  .transform((weights) =>
    Object.keys(weights)
      .sort()
      .map((config) => ({ config, weight: weights[config]! })),
  );
