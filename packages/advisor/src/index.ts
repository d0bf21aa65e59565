export * from "./advice.ts";
