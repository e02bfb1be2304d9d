import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // A provider lives for seconds, and inlining is most of what it costs to optimise code that will not run for long.
  "--no-turbo-inlining",
  // The first steps all wait for one list, from which V8 would conclude that every step's objects live long.
  "--no-allocation-site-pretenuring",
];

/** V8 prints an error for a flag that it does not know, and a later one may have dropped these. */
const LAST_NODE_TRIED = 24;

/** Leaves to the engine and the program the CPU time that V8 would spend on making this process quick in the long run. */
export function tuneForShortRun(): void {
  if (parseInt(process.versions.node) <= LAST_NODE_TRIED) for (const flag of FLAGS) setFlagsFromString(flag);
}
