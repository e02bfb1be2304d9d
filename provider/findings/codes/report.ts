import type { CodeTable } from "./entry";

export const reportCodes = {} as const satisfies CodeTable;
