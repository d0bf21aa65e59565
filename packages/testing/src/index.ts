export * from "./cli.ts";
export * from "./folders.ts";
export * from "./kills.ts";
