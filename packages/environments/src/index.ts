export { ENVIRONMENT_NAMES, type EnvironmentName, specOf } from "./catalog.ts";
export { refuseOldDriver } from "./driver.ts";
export { hostInterpreter } from "./host-interpreter.ts";
export type { PythonEnvironment } from "./interpreter.ts";
export * from "./python-environment.ts";
export * from "./package-folders.ts";
export { runUv } from "./uv.ts";
