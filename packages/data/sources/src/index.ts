export { apportion, interleave } from "./interleave.ts";
export { type FileOrigin, locateFile } from "./locate-file.ts";
export * from "./mixture.ts";
export * from "./open-source.ts";
export * from "./source.ts";
export * from "./source-schema.ts";
