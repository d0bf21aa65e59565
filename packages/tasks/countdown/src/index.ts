import type { Family } from "@crosstrain/core";
import { countdownImporter } from "./importer.ts";
import { countdownSearch } from "./search.ts";

export { type CountdownProblem, countdownProblem, MAX_COUNTDOWN_NUMBERS } from "./problem.ts";

export const countdown: Family = {
  ...countdownSearch,
  revision: 2,
  importer: countdownImporter,
  reasons: {
    wrong_numbers: "The expression does not use each of the numbers exactly once, and no others.",
    division_by_zero: "The expression divides by zero.",
    too_deep: "The expression passes the limit on nesting.",
  },
};
