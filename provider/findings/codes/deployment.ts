import type { CodeTable } from "./entry";

export const deploymentCodes = {
  "deployment/unreachable": { severity: "error", waivable: false, summary: "The server did not answer." },
  "deployment/login-failed": { severity: "error", waivable: false, summary: "The server refused the credentials." },
  "deployment/forbidden": { severity: "error", waivable: false, summary: "The credentials lack a right." },
  "deployment/outcome-unknown": {
    severity: "error",
    waivable: false,
    summary: "A write got no answer, and may or may not have landed.",
  },
} as const satisfies CodeTable;
