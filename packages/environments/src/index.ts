export { ENVIRONMENT_NAMES, type EnvironmentName } from "./catalog.ts";
export { refuseOldDriver } from "./driver.ts";
export * from "./python-environment.ts";
export * from "./package-folders.ts";
