import type { Command } from "commander";

export function addSample(_program: Command): void {}
