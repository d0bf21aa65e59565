export * from "./choice.ts";
export * from "./exact.ts";
export * from "./math.ts";
export * from "./number.ts";
