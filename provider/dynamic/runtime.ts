import type { dynamic } from "@pulumi/pulumi";
import { createLifecycle, type Kind, type Lifecycle, type Props } from "../resources";
import { engineLog } from "./engine-log";
import { ownConfig } from "./properties";
import { methodsFor } from "./provider";

// The engine starts the host with its own address as the last argument.
const engine = process.argv.at(-1) ?? "";
const log = engineLog(engine);

/** One for all kinds: the rules that keep data safe look across the whole run. */
let lifecycle: Lifecycle | undefined;

/**
 * What the shim in users' state calls, so its name and arguments never change. The host does not wait for `configure`
 * before its next call, so the methods are in place when this returns.
 */
export function attach(shim: object, kind: Kind, request: dynamic.ConfigureRequest): void {
  // `config.get` cannot list the keys, and a misspelt one must not be ignored.
  const { rawConfig } = request.config as unknown as { readonly rawConfig: Props };
  lifecycle ??= createLifecycle({ config: ownConfig(rawConfig), run: engine });
  Object.assign(shim, methodsFor(kind, lifecycle, log));
}
