import type { CodeTable } from "./entry";

export const clientCodes = {} as const satisfies CodeTable;
