export * from "./score.ts";
export * from "./tasks.ts";
