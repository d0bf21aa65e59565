import type { Command } from "commander";

export function addPack(_program: Command): void {}
