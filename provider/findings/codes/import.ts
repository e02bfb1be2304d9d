import type { CodeTable } from "./entry";

export const importCodes = {
  "import/cannot-write": {
    severity: "error",
    waivable: false,
    summary: "The imported project would overwrite a file, or its folder cannot be written.",
  },
} as const satisfies CodeTable;
