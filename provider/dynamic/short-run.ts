import { setFlagsFromString } from "node:v8";

/** The first steps all wait for one list, from which V8 would conclude that every step's objects live long. */
const COLLECT_YOUNG = "--no-allocation-site-pretenuring";

/** By Node's major version, because V8 prints an error for a flag that it does not know. */
const FLAGS: Readonly<Record<string, readonly string[]>> = {
  20: [COLLECT_YOUNG, "--interrupt-budget=1000000"],
  22: [COLLECT_YOUNG, "--invocation-count-for-turbofan=30000"],
  24: [COLLECT_YOUNG, "--invocation-count-for-turbofan=30000"],
};

/**
 * A provider lives for seconds, and runs much code a few thousand times each. Optimising all of it takes a third of the
 * process's CPU time, which the engine and the program then lack. So V8 is told to optimise only what is far hotter.
 */
export function tuneForShortRun(): void {
  for (const flag of FLAGS[parseInt(process.versions.node)] ?? []) setFlagsFromString(flag);
}
