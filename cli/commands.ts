import type { Command } from "commander";
import { addCheck } from "./check";

/** Each adds one command, and loads what it needs only when it runs. */
export const commands: readonly ((program: Command) => void)[] = [addCheck];
