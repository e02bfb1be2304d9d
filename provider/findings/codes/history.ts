import type { CodeTable } from "./entry";

const error = (summary: string) => ({ severity: "error", waivable: false, summary }) as const;

export const historyCodes = {
  "dump/invalid": error("A request to read a topic's log is incomplete or contradicts itself."),
  "dump/not-found": error("The topic or partition to read does not exist."),
  "dump/rewritten": error("The topic was purged or made again while its log was being read."),
  "history/bad-time": error("A time cannot be read, or can be read in more than one way."),
  "history/gap": {
    severity: "warning",
    waivable: false,
    summary: "Retention has removed commands, so what later ones changed cannot be known.",
  },
} as const satisfies CodeTable;
