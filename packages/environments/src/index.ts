export { ENVIRONMENT_NAMES, type EnvironmentName } from "./catalog.ts";
export * from "./python-environment.ts";
