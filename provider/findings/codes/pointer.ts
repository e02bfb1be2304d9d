import type { CodeTable } from "./entry";

export const pointerCodes = {} as const satisfies CodeTable;
