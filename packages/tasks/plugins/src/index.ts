export { bundlePlugin, isBundle } from "./bundle.ts";
export * from "./load-catalog.ts";
export * from "./reward-functions.ts";
export * from "./stage-plugins.ts";
