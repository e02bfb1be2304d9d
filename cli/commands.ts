import type { Command } from "commander";

/** Each adds one command, and loads what it needs only when it runs. */
export const commands: readonly ((program: Command) => void)[] = [];
