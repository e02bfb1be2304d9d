import { runInThisContext } from "node:vm";
import { isGrpcError } from "@pulumi/pulumi/errors";

interface Diversion {
  /** The `process` of the test file whose program is running, and how many of them are. */
  to?: NodeJS.EventEmitter;
  running: number;
}

const EVENTS = ["uncaughtException", "unhandledRejection"];
const DIVERSION = Symbol.for("pulumi-laserdata.diversion");

// Jest gives tests a copy of `process`, on which no event ever arrives.
const realProcess = runInThisContext("process");

/** Once for each worker: a failed program may still call the engine that has gone, even after its test file has ended. */
function install(): Diversion {
  const diversion: Diversion = { running: 0 };
  const emit = realProcess.emit.bind(realProcess);
  realProcess.emit = (event: string, error: Error, ...rest: unknown[]) => {
    if (!EVENTS.includes(event)) return emit(event, error, ...rest);
    if (error && isGrpcError(error)) return true;
    if (diversion.running === 0) return emit(event, error, ...rest);
    diversion.to?.emit(event, error);
    return true;
  };
  return diversion;
}

const diversion: Diversion = (realProcess[DIVERSION] ??= install());

/** While an inline program runs, its stray errors go to Pulumi, which fails the operation as it would for a user. */
export async function withProgramErrors<T>(operation: () => Promise<T>): Promise<T> {
  diversion.to = process;
  diversion.running++;
  try {
    return await operation();
  } finally {
    // Pulumi leaves its listeners behind when the engine ends before the program does.
    if (--diversion.running === 0) for (const event of EVENTS) process.removeAllListeners(event);
  }
}
