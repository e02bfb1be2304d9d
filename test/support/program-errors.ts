import { runInThisContext } from "node:vm";
import { isGrpcError } from "@pulumi/pulumi/errors";
import * as settings from "@pulumi/pulumi/runtime/settings";

// Pulumi never closes an inline program's channels. In gRPC's shared pool a failed one then answers for a later engine
// that gets the same port, Pulumi swallows that error, and the program seems to declare nothing.
(settings as any).grpcClientOptions["grpc.use_local_subchannel_pool"] = 1;

const EVENTS = ["uncaughtException", "unhandledRejection"];

// Jest gives tests a copy of `process`, on which no event ever arrives.
const realProcess: NodeJS.EventEmitter = runInThisContext("process");
const testProcess: NodeJS.EventEmitter = process;

let running = 0;

// These stay after the last test: a failed program goes on calling the engine for a moment after it has gone.
realProcess.setMaxListeners(0);
for (const event of EVENTS) {
  const jests = realProcess.listeners(event);
  realProcess.removeAllListeners(event).on(event, (error) => {
    if (error && isGrpcError(error)) return;
    if (running > 0) testProcess.emit(event, error);
    else jests.forEach((listener) => listener(error));
  });
}

/** While an inline program runs, its stray errors go to Pulumi, which fails the operation as it would for a user. */
export async function withProgramErrors<T>(operation: () => Promise<T>): Promise<T> {
  running++;
  try {
    return await operation();
  } finally {
    // Pulumi leaves its listeners behind when the engine ends before the program does.
    if (--running === 0) for (const event of EVENTS) testProcess.removeAllListeners(event);
  }
}
