import type { Family } from "@crosstrain/core";
import { satImporter } from "./importer.ts";
import { satSearch } from "./search.ts";

export { type SatProblem, satProblem } from "./problem.ts";

export const sat: Family = {
  ...satSearch,
  revision: 2,
  importer: satImporter,
  reasons: { contradiction: "The assignment gives a variable both values." },
};
