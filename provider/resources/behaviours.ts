import { backend } from "./backend";
import type { Behaviour, CommonInputs } from "./behaviour";
import { binding } from "./binding";
import type { Kind } from "./definitions";
import { projection } from "./projection";
import { schema } from "./schema";
import { stream } from "./stream";
import { topic } from "./topic";

const behaviours = {
  Schema: schema,
  Projection: projection,
  ProjectionBinding: binding,
  Backend: backend,
  Stream: stream,
  Topic: topic,
} satisfies Record<Kind, unknown>;

/** The steps are the same for every kind, and hand a behaviour only inputs that its own definition has parsed. */
export function behaviourOf(kind: Kind): Behaviour<CommonInputs> {
  return behaviours[kind] as unknown as Behaviour<CommonInputs>;
}
