export { DumpInterrupted, dumpMessages } from "./dump-messages";
export type { DumpedMessage, DumpRange, DumpRequest, DumpResult, Gap, OnMessage, Time } from "./dump-messages";
export { LaserDataError, type Finding } from "../../provider/findings";
export { connect, type Connection, type ConnectSettings, type OpenOptions } from "./connection";
export { defineStream, type StreamDefinition, type ValueOf } from "./definition";
export { StreamError, type OnError } from "./errors";
export type { ReadOptions, StreamRecord } from "./reader";
export type { OpenStream, StreamStats } from "./stream";
export type { ValueType } from "./value-type";
