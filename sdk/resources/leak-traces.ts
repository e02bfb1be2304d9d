/**
 * Pulumi prints four stack traces for each property of a resource, in case it has to report a leaked promise. Through the
 * source maps of a TypeScript program that is half of a large preview. This leaves those traces empty, and no others,
 * until the function that it returns is called.
 */
export function skipLeakTraces(): () => void {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const print = Error.prepareStackTrace as typeof Error.prepareStackTrace | undefined;
  // Only under this variable does Pulumi show them.
  if (!print || process.env.PULUMI_DEBUG_PROMISE_LEAKS) return () => {};
  Error.prepareStackTrace = (error, calls): unknown =>
    calls[0]?.getFunctionName() === "debuggablePromise" ? "" : print(error, calls);
  return () => void (Error.prepareStackTrace = print);
}
