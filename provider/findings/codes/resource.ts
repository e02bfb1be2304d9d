import type { CodeTable } from "./entry";

export const resourceCodes = {} as const satisfies CodeTable;
