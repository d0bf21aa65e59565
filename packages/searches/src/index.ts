import type { Family } from "@crosstrain/core";

export const SEARCH_FAMILIES: readonly Family[] = [];
