export * from "./estimates.ts";
export * from "./results-tables.ts";
export * from "./study-results.ts";
