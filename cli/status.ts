import type { Command } from "commander";
import { addConnectionOptions, withDeployment, type ConnectionOptions } from "./connection";
import type { StatusOptions } from "./history/print-status";

const EXAMPLES = `
Examples:
  $ pulumi-laserdata status --url file://.laserdata
  $ pulumi-laserdata status --at "2026-03-04 14:30" --json`;

async function status(options: StatusOptions & ConnectionOptions): Promise<void> {
  const { printStatus } = await import("./history/print-status.js");
  await withDeployment(options, (deployment) => printStatus(deployment, options));
}

export function addStatus(program: Command): void {
  const command = program
    .command("status")
    .description("Show what is deployed, and the deployment's dialect.")
    .option("--at <time>", "the registry as it was then, from the control topic: 2026-03-04T14:30Z, yesterday, 2h ago")
    .option("--json", "print {dialect, schemas, projections, bindings, backends}");
  addConnectionOptions(command).addHelpText("after", EXAMPLES).action(status);
}
