import { spawn } from "node:child_process";
import type { CommandResult, PulumiCommand } from "@pulumi/pulumi/automation";
import { findEngine } from "../../tools/engine";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Exit {
  readonly ok: boolean;
  readonly stdout: string;
  /** Standard output and standard error, as a user sees them. */
  readonly output: string;
}

export interface Launch {
  readonly env?: Env;
  /** Gets the CLI's process id, for a test that interrupts or kills it. */
  readonly onStart?: (pid: number) => void;
}

export function runEngine(args: readonly string[], cwd: string, { env, onStart }: Launch): Promise<Exit> {
  const child = spawn(findEngine().command, ["--non-interactive", "--color=never", ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  onStart?.(child.pid!);
  let stdout = "";
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => ((stdout += text), (output += text)));
  child.stderr.setEncoding("utf8").on("data", (text) => (output += text));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ ok: code === 0, stdout, output }));
  });
}

/**
 * The CLI as the Automation API calls it. Around each operation the API also selects the stack and reads its outputs
 * and history, four more processes whose results the harness does not use, so those are answered here.
 */
export function operationsOnly(run: (args: string[]) => Promise<void>): PulumiCommand {
  const { command, version } = findEngine();
  return {
    command,
    version,
    async run(args: string[]) {
      if (args[0] !== "stack") await run(args);
      return { stdout: args[1] === "history" ? "[]" : "{}", stderr: "", code: 0 } as CommandResult;
    },
  } as unknown as PulumiCommand;
}
