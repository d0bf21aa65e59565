export { ENVIRONMENT_NAMES, type EnvironmentName, specOf } from "./catalog.ts";
export { refuseOldDriver } from "./driver.ts";
export * from "./python-environment.ts";
export * from "./package-folders.ts";
