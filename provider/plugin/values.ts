import { UNKNOWN_MARKERS, UNKNOWN_STRING } from "../dynamic/properties";
import { MEMORY, UNKNOWN, type Props } from "../lifecycle/types";
import { readStruct, writeStruct } from "./struct";

const SIGNATURE = "4dabf18193072939515e22adb298388d";
const SECRET = "1b47061264138c4ac30d75fd1eb44270";

/** Properties from the engine, unwrapped. */
export interface Received {
  readonly props: Props;
  /** The top-level properties that held a secret, at any depth. */
  readonly secrets: readonly string[];
}

function isSecret(value: unknown): value is { value: unknown } {
  return typeof value === "object" && value !== null && (value as Props)[SIGNATURE] === SECRET;
}

const isOurs = (key: string): boolean => key === MEMORY || !key.startsWith("__");

/** Leaves out the engine's and the dynamic adapter's own keys, which start with two underscores. */
export function receive(struct: Uint8Array): Received {
  const secrets = new Set<string>();
  const all = readStruct(struct, (value, key) => {
    if (!isSecret(value)) return UNKNOWN_MARKERS.has(value) ? UNKNOWN : value;
    secrets.add(key);
    return value.value;
  });
  const keys = Object.keys(all);
  const props = keys.every(isOurs) ? all : Object.fromEntries(keys.filter(isOurs).map((key) => [key, all[key]]));
  return { props, secrets: [...secrets].filter(isOurs).sort() };
}

/** Which properties hold a secret, for a caller that needs no more. Most hold none, and those are not decoded. */
export function secretsIn(struct: Uint8Array): Pick<Received, "secrets"> {
  return Buffer.from(struct).includes(SECRET) ? receive(struct) : { secrets: [] };
}

export function send(props: Props, secrets: readonly string[] = []): Uint8Array {
  const wrapped = secrets.filter((key) => key in props).map((key) => [key, { [SIGNATURE]: SECRET, value: props[key] }]);
  return writeStruct({ ...props, ...(Object.fromEntries(wrapped) as Props) }, (value) =>
    value === UNKNOWN ? UNKNOWN_STRING : value,
  );
}
