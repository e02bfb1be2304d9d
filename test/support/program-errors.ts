import { runInThisContext } from "node:vm";

const EVENTS = ["uncaughtException", "unhandledRejection"] as const;

// Jest gives tests a copy of `process`, on which no event ever arrives.
const realProcess: NodeJS.EventEmitter = runInThisContext("process");

let running = 0;
let restore = () => {};

function divert(): () => void {
  const undo = EVENTS.map((event) => {
    const jests = realProcess.listeners(event) as ((error: unknown) => void)[];
    const forward = (error: unknown) => (process as NodeJS.EventEmitter).emit(event, error);
    realProcess.removeAllListeners(event).on(event, forward);
    return () => {
      realProcess.off(event, forward);
      for (const listener of jests) realProcess.on(event, listener);
    };
  });
  return () => undo.forEach((step) => step());
}

/** While an inline program runs, its stray errors go to Pulumi, which fails the operation as it would for a user. */
export async function withProgramErrors<T>(operation: () => Promise<T>): Promise<T> {
  if (running++ === 0) restore = divert();
  try {
    return await operation();
  } finally {
    if (--running === 0) restore();
  }
}
