import type { Command } from "commander";

export function addTheory(_program: Command): void {}
