import type { CodeTable } from "./entry";

export const registryCodes = {
  "settings/invalid": { severity: "error", waivable: false, summary: "A setting is missing or cannot be read." },
  "command/not-applied": {
    severity: "error",
    waivable: false,
    summary: "A command was sent, and no read showed its effect in time.",
  },
} as const satisfies CodeTable;
