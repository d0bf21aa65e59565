import type { Command } from "commander";

export function addScore(_program: Command): void {}
