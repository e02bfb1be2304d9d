import { avro, type Declarations } from "../lifecycle/world";

/** A stream, a topic, a schema, a projection and a binding. Each waits for the one before, so writes come one by one. */
export function chain(owner: string, version = 1): Declarations {
  const fields = ["id", "total"].slice(0, version);
  return {
    shop: ["Stream", { name: owner, allowDeletion: true }],
    topic: ["Topic", { stream: "@shop", name: "orders", allowDeletion: true }],
    order: ["Schema", { name: owner, avro: avro(fields) }, { dependsOn: ["@topic"] }],
    rows: [
      "Projection",
      { projectionId: `${owner}.v${version}`, fields: fields.map((name) => ({ name })), schemas: ["@order"] },
    ],
    binding: ["ProjectionBinding", { source: "@topic", defaultProjection: "@rows", targets: [{ table: owner }] }],
  };
}

export interface Operation {
  readonly program: Declarations;
  /** Its writes, in order. */
  readonly steps: readonly string[];
}

/** Each starts where the one before ends. */
export const operations = {
  create: {
    program: chain("shop"),
    steps: ["CreateStream", "CreateTopic", "RegisterSchema", "RegisterProjection", "ApplyBinding"],
  },
  replace: {
    program: chain("shop", 2),
    steps: ["RegisterSchema", "RegisterProjection", "ApplyBinding", "DropProjection", "DropSchema"],
  },
  delete: { program: {}, steps: ["RemoveBinding", "DropProjection", "DropSchema", "DeleteTopic", "DeleteStream"] },
} satisfies Record<string, Operation>;

/** Another stack's objects, which no recovery may touch. Its schema differs from the first one above in name alone. */
export const NEIGHBOUR = chain("neighbour");
