import { plain } from "../lifecycle/plain";
import { UNKNOWN, type Props } from "../lifecycle/types";

/** Where Pulumi keeps the shim. */
export const PROVIDER = "__provider";

/** The engine strips secrets before a dynamic provider sees them, so this input lists the ones that held any. */
export const SECRETS = "__secrets";

/** No method learns the URN, so this input tells one resource from another. Check drops it, and it is never stored. */
export const RESOURCE = "__resource";

export const UNKNOWN_STRING = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** How the engine writes a value that is not known yet: one marker for each type. */
export const UNKNOWN_MARKERS: ReadonlySet<unknown> = new Set([
  UNKNOWN_STRING,
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
]);

/** `NaN` becomes null, which counts as not set. */
export function fromEngine({ [PROVIDER]: provider, [SECRETS]: secrets, [RESOURCE]: resource, ...props }: Props): Props {
  return plain(props, UNKNOWN_MARKERS, UNKNOWN);
}

const OUR_MARKER = new Set([UNKNOWN]);

/** The lifecycle's result, with the adapter's own keys as they were in the request. */
export function toEngine(props: Props, request: Props): Props {
  const own = [PROVIDER, SECRETS].filter((key) => key in request).map((key) => [key, request[key]] as const);
  return plain({ ...props, ...Object.fromEntries(own) }, OUR_MARKER, UNKNOWN_STRING);
}

export function secretsOf(...requests: readonly Props[]): string[] {
  return [...new Set(requests.flatMap((props) => (props[SECRETS] as string[] | undefined) ?? []))];
}

/** The `laserdata:` part of a stack's configuration, unprefixed. Misspelt keys stay, so that they can be named. */
export function ownConfig(stackConfig: Props): Props {
  const prefix = "laserdata:";
  const own = Object.entries(stackConfig).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value]));
}
