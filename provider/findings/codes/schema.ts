import type { CodeTable } from "./entry";

export const schemaCodes = {
  "schema/invalid": { severity: "error", waivable: false, summary: "The schema does not compile." },
  "schema/too-large": { severity: "error", waivable: false, summary: "The schema is over 1 MiB or 64 levels deep." },
  "schema/field-removed": {
    severity: "error",
    waivable: true,
    summary: "A field that readers or existing records rely on is gone.",
  },
  "schema/field-added": {
    severity: "error",
    waivable: true,
    summary: "A field is now required, and existing records do not have it.",
  },
  "schema/type-changed": {
    severity: "error",
    waivable: true,
    summary: "A value's type changed to one that cannot be read in its place.",
  },
  "schema/cannot-tell": {
    severity: "warning",
    waivable: true,
    summary: "The change could be shown neither compatible nor breaking.",
  },
} as const satisfies CodeTable;
