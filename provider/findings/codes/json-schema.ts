import type { CodeTable } from "./entry";

export const jsonSchemaCodes = {} as const satisfies CodeTable;
