import type { Family } from "@crosstrain/core";
import { colouring } from "./colouring.ts";
import { exactCover } from "./exact-cover.ts";
import { futoshiki } from "./futoshiki.ts";
import { interleaving } from "./interleaving.ts";
import { matching } from "./matching.ts";
import { maze } from "./maze.ts";
import { notations } from "./notations.ts";
import { pairing } from "./pairing.ts";
import { parity } from "./parity.ts";
import { subsetSum } from "./subset-sum.ts";

export const SEARCH_FAMILIES: readonly Family[] = [
  matching,
  maze,
  parity,
  colouring,
  subsetSum,
  interleaving,
  pairing,
  exactCover,
  notations,
  futoshiki,
];
