import { Metadata, status, type StatusObject } from "@grpc/grpc-js";
import { LaserDataError } from "../findings";
import type { Change, Plan } from "../lifecycle/types";
import { formatPath } from "./property-paths";
import { DiffChanges, DiffKind, encode, type Response, type Sent } from "./protocol";

/** No failure names its property, because the engine would print that property's value, even a secret one. */
export function checkFailures(reasons: readonly string[]): Sent<"CheckFailure">[] {
  return reasons.map((reason) => ({ reason }));
}

export function diffResponse({ action, changes }: Plan): Response<"Diff"> {
  const blamed = changes.filter((change) => change.replaces !== undefined);
  const replacing = action !== "replace" ? [] : blamed.length > 0 ? blamed : changes;
  const inputs = (some: Plan["changes"]): string[] => [...new Set(some.map(({ path }) => String(path[0])))];
  const detail = (change: Change): [string, Sent<"PropertyDiff">] => [
    formatPath(change.path),
    { kind: DiffKind[replacing.includes(change) ? (`${change.kind}Replace` as const) : change.kind], inputDiff: true },
  ];
  return {
    changes: action === "same" ? DiffChanges.none : DiffChanges.some,
    diffs: inputs(changes),
    replaces: inputs(replacing),
    detailedDiff: Object.fromEntries(changes.map(detail)),
    hasDetailedDiff: true,
  };
}

/** A failed step whose object the engine must keep in state. */
export class InitFailed extends Error {
  constructor(
    message: string,
    readonly id: string,
    readonly state: Uint8Array,
  ) {
    super(message);
  }
}

export function errorStatus(error: unknown): Partial<StatusObject> {
  const code = status.UNKNOWN;
  if (error instanceof InitFailed) {
    const { id, state, message } = error;
    const value = encode("ErrorResourceInitFailed", { id, properties: state, reasons: message.split("\n") });
    const details = [{ typeUrl: "type.googleapis.com/pulumirpc.ErrorResourceInitFailed", value }];
    const metadata = new Metadata();
    metadata.set("grpc-status-details-bin", encode("Status", { code, message, details }));
    return { code, details: message, metadata };
  }
  if (error instanceof LaserDataError) return { code, details: error.message };
  return { code, details: error instanceof Error ? error.stack : String(error) };
}
