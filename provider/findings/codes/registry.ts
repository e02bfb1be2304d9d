import type { CodeTable } from "./entry";

export const registryCodes = {
  "settings/invalid": { severity: "error", waivable: false, summary: "A setting is missing or cannot be read." },
  "command/not-applied": {
    severity: "error",
    waivable: false,
    summary: "A command was sent, and no read showed its effect in time.",
  },
  "command/rejected": { severity: "error", waivable: false, summary: "A command was rejected, and changed nothing." },
  "control/gap": {
    severity: "error",
    waivable: false,
    summary: "Commands are missing from the control topic, so what is declared cannot be known.",
  },
  "control/not-durable": {
    severity: "warning",
    waivable: true,
    summary: "The control topic can lose acknowledged commands in a crash.",
  },
  "control/expires": {
    severity: "warning",
    waivable: true,
    summary: "The control topic has an expiry or a size cap, which deletes old commands.",
  },
} as const satisfies CodeTable;
