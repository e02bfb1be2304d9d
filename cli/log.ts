import { InvalidArgumentError, type Command } from "commander";
import { addConnectionOptions, withDeployment, type ConnectionOptions } from "./connection";
import type { LogOptions } from "./history/print-log";

const EXAMPLES = `
A time is written like 2026-03-04, "2026-03-04 14:30", 2026-03-04T14:30Z, yesterday or "2h ago".
Without a zone it is this machine's.

Examples:
  $ pulumi-laserdata log --url file://.laserdata
  $ pulumi-laserdata log --since yesterday --resource order.v1 --follow`;

function parseOffset(text: string): number {
  if (!/^\d{1,15}$/.test(text.trim())) throw new InvalidArgumentError("Give an offset: a whole number from 0.");
  return Number(text);
}

async function log(options: LogOptions & ConnectionOptions): Promise<void> {
  // A replay replaces what it holds all the time, and by default the heap grows fourfold before that is collected.
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=100");
  const { printLog } = await import("./history/print-log.js");
  await withDeployment(options, (deployment) => printLog(deployment, options));
}

export function addLog(program: Command): void {
  const command = program
    .command("log")
    .description("Show the control topic as a history: each command, and what it changed.")
    .option("--from <offset>", "the first offset to show, in each partition", parseOffset)
    .option("--since <time>", "the first time to show")
    .option("--until <time>", "the last time to show")
    .option(
      "--resource <name>",
      "only a projection's id, a schema's id or name, or a binding's stream/topic; can be repeated",
      (name: string, names: string[] = []) => [...names, name.trim()],
    )
    .option("-f, --follow", "keep showing commands as they arrive")
    .option("--json", "print a line each: {offset, time, command, outcome, ...}");
  addConnectionOptions(command).addHelpText("after", EXAMPLES).action(log);
}
