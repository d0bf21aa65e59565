import type { Command } from "commander";

export function addAdvise(_program: Command): void {}
