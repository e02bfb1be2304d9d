import type { CodeTable } from "./entry";

export const avroCodes = {} as const satisfies CodeTable;
