import type { Family } from "@crosstrain/core";
import { satSearch } from "./search.ts";

export { type SatProblem, satProblem } from "./problem.ts";

export const sat: Family = {
  ...satSearch,
  revision: 1,
  reasons: { contradiction: "The assignment gives a variable both values." },
};
