import type { dynamic } from "@pulumi/pulumi";
import { settingDefinitions } from "../registry";
import { createLifecycle, type Kind, type Lifecycle, type Props } from "../resources";
import { engineLog } from "./engine-log";
import { ownConfig } from "./properties";
import { methodsFor } from "./provider";
import { tuneForShortRun } from "./short-run";

// The engine starts the host with its own address as the last argument.
const engine = process.argv.at(-1) ?? "";
const log = engineLog(engine);

/** One for all kinds: the rules that keep data safe look across the whole run. */
let lifecycle: Lifecycle | undefined;

/**
 * Pulumi's public `get` gives the settings. It cannot list keys, and a destroy runs no program that could, so only the
 * private `rawConfig` shows a misspelt `retain` before it is ignored. A Pulumi without it loses just that check.
 */
function configOf({ config }: dynamic.ConfigureRequest): Props {
  const known = Object.keys(settingDefinitions.shape).map((key) => [key, config.get(`laserdata:${key}`)] as const);
  return { ...ownConfig((config as { rawConfig?: Props }).rawConfig ?? {}), ...Object.fromEntries(known) };
}

/** The engine ends the host with a signal and no call, and a login that has written must still log out. */
function closedOnSignal(opened: Lifecycle): Lifecycle {
  const stop = (): void => void opened.close().finally(() => process.exit());
  process.once("SIGINT", stop).once("SIGTERM", stop);
  return opened;
}

/**
 * What the shim in users' state calls, so its name and arguments never change. The host does not wait for `configure`
 * before its next call, so the methods are in place when this returns.
 */
export function attach(shim: object, kind: Kind, request: dynamic.ConfigureRequest): void {
  if (!lifecycle) tuneForShortRun();
  lifecycle ??= closedOnSignal(createLifecycle({ config: configOf(request), run: engine }));
  Object.assign(shim, methodsFor(kind, lifecycle, log));
}
