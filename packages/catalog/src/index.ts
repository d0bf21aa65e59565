export * from "./catalog.ts";
export * from "./default-catalog.ts";
export * from "./plugin-record.ts";
