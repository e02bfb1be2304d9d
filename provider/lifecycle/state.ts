import { isDeepStrictEqual } from "node:util";
import { failure } from "../findings";
import type { Behaviour, CommonInputs, Recorded, Result } from "./behaviour";
import { parseInputs, type Draft } from "./draft";
import { plain } from "./plain";
import { MEMORY, type Props, type Stored } from "./types";

const FORMAT = 1;
/** Prefixes the declared value of an input that an output of the same name covers. Empty: it was not declared. */
const DECLARED = "in.";

/** What the provider remembers of a resource. It is stored as one query string, since state size is what an `up` costs. */
export interface Memory {
  /** The deployment: whether it was LaserData, its control stream's birth (see iggy/birth.ts), and the scope. */
  readonly plane?: string;
  readonly born?: string;
  readonly scope?: string;
  /** The birth of the stream or topic; for a binding, of the topic that it was applied to. */
  readonly created?: string;
  /** The generation of the backend that a binding was applied to. */
  readonly generation?: string;
  /** Of a token's value, or of the streams and topics that a user's grants were applied to. */
  readonly digest?: string;
  /** A command was sent and not seen applied, so what a read shows may still change. */
  readonly pending?: string;
  /** A refresh found something that the inputs cannot show. Names the input to report the update under. */
  readonly drifted?: string;
}

export function toStored(inputKeys: readonly string[], inputs: Props, { id, outputs = {}, memory }: Result): Stored {
  const remembered = new URLSearchParams([["v", String(FORMAT)]]);
  for (const [key, value] of Object.entries<string | undefined>({ ...memory }))
    if (value !== undefined) remembered.set(key, value);
  const extra = plain(outputs);
  for (const key of inputKeys) {
    if (key in extra && !isDeepStrictEqual(extra[key], inputs[key])) {
      remembered.set(DECLARED + key, inputs[key] === undefined ? "" : JSON.stringify(inputs[key]));
    }
  }
  return { id, state: plain({ ...inputs, ...extra, [MEMORY]: remembered.toString() }) };
}

/** The same state, which no longer vouches for the live value of this input. */
export function markedDrifted({ id, state }: Stored, input: string): Stored {
  const remembered = new URLSearchParams(state[MEMORY] as string | undefined);
  remembered.set("drifted", input);
  return { id, state: { ...state, [MEMORY]: remembered.toString() } };
}

/** Whether the state's memory holds the declared value of this input. */
export function remembersInput(state: Props, key: string): boolean {
  const text = state[MEMORY];
  return typeof text === "string" && Boolean(new URLSearchParams(text).get(DECLARED + key));
}

interface Contents {
  readonly inputs: Props;
  readonly memory: Memory;
}

function contentsOf(inputKeys: readonly string[], state: Props): Contents {
  const text = state[MEMORY];
  const remembered = new URLSearchParams(typeof text === "string" ? text : "");
  const format = remembered.get("v");
  if (Number(format) > FORMAT) {
    throw failure(
      "state/newer-format",
      "",
      `Its state has format ${format}, and this release of pulumi-laserdata reads up to ${FORMAT}.`,
      "Upgrade pulumi-laserdata to the release that last updated this stack.",
    );
  }
  const memory: Record<string, string> = {};
  const covered = new Map<string, unknown>();
  remembered.forEach((value, key) => {
    if (key.startsWith(DECLARED)) covered.set(key.slice(DECLARED.length), value === "" ? undefined : JSON.parse(value));
    else if (key !== "v") memory[key] = value;
  });
  const inputs: Record<string, unknown> = {};
  for (const key of inputKeys) {
    const value = covered.has(key) ? covered.get(key) : state[key];
    if (value !== undefined) inputs[key] = value;
  }
  return { inputs, memory };
}

/** One call from the engine looks at the same state in several steps, and it is taken apart for the first alone. */
const contents = new WeakMap<Props, Contents>();

/** `likely` is as for `parseInputs`. */
export function fromStored<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  { id, state }: Stored,
  likely?: Draft<I>,
): Recorded<I> {
  const known = contents.get(state) ?? contentsOf(Object.keys(behaviour.inputs.shape), state);
  contents.set(state, known);
  return { id, draft: parseInputs(behaviour.inputs, known.inputs, likely), memory: known.memory, state };
}
