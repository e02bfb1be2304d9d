import type { CodeTable } from "./entry";

export const protobufCodes = {} as const satisfies CodeTable;
