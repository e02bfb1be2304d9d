import type * as pulumi from "@pulumi/pulumi";
import type { Lookup, Props } from "../../provider/resources/types";
import type { Adapter } from "./adapter";
import type { Lookups } from "./types";

/** The lookup functions in both forms, on one adapter. */
export function lookupsFor(adapter: Adapter): Lookups {
  const forms = (name: Lookup): object => ({
    [name]: (args: Props = {}, opts?: pulumi.InvokeOptions) => adapter.lookup(name, args, opts),
    [`${name}Output`]: (args: pulumi.Inputs = {}, opts?: pulumi.InvokeOutputOptions) =>
      adapter.lookupOutput(name, args, opts),
  });
  return { ...forms("getSchema"), ...forms("getProjection"), ...forms("getBackends") } as Lookups;
}
