import type { Family } from "@crosstrain/core";
import { compTask } from "./comp.ts";
import { gcdTask } from "./gcd.ts";

export const omega: Family = {
  name: "omega",
  revision: 2,
  tasks: [gcdTask, compTask],
  importer: { whyUnsolved: { irrational_root: "The largest root is irrational, so it has no form n/m." } },
};
