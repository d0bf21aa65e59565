export * from "./import-rows.ts";
export * from "./options.ts";
