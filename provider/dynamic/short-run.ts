import { setFlagsFromString } from "node:v8";

/** By Node's major version. From 24 on, a cheaper compiler comes first, and there is little to gain. */
const OPTIMISE_LATER: Readonly<Record<string, string>> = {
  20: "--interrupt-budget=1000000",
  22: "--invocation-count-for-turbofan=30000",
};

/**
 * A provider lives for seconds, and runs much code a few thousand times each. Optimising all of it takes a third of the
 * process's CPU time, which the engine and the program then lack. So V8 is told to optimise only what is far hotter.
 */
export function tuneForShortRun(): void {
  const flag = OPTIMISE_LATER[parseInt(process.versions.node)];
  if (flag) setFlagsFromString(flag);
}
