export { DumpInterrupted, dumpMessages } from "./dump-messages";
export type { DumpedMessage, DumpRange, DumpRequest, DumpResult, Gap, OnMessage, Time } from "./dump-messages";
