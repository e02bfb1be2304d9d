import * as pulumi from "@pulumi/pulumi";
import { finding, formatFinding, type Finding } from "../../provider/findings";
import type { Adapter, ResourceBase } from "./adapter";
import { ProjectionBindingBuilder } from "./binding-builder";
import { KINDS, type Kind } from "./kinds";
import { skipLeakTraces } from "./leak-traces";
import { ProgramError } from "./program-error";
import { expandShorthands, KIND } from "./shorthands";
import type { Backend, Constructors, Schema } from "./types";

/** The resource classes, on one adapter. */
export interface Classes extends Constructors {
  readonly ProjectionBinding: Constructors["ProjectionBinding"] & {
    /** A fluent way to write a binding's arguments. */
    builder(): ProjectionBindingBuilder;
  };
}

/** Outputs that the engine's answer alone would get wrong in a preview. */
const corrections: Partial<Record<Kind, (resource: never, inputs: pulumi.Inputs) => pulumi.Inputs>> = {
  // The id stays known through an edit that keeps it. The URN carries the dependency when the id is pinned.
  Schema: ({ id, urn }: Schema, { schemaId }) => ({
    schemaId: pulumi
      .all([urn, schemaId as pulumi.Input<number | undefined>])
      .apply(([, pin]) => pin ?? id.apply(Number)),
  }),
  // Until the claim is verified, the engine answers with what was claimed rather than with what is advertised.
  Backend: ({ verified, kind, capabilities }: Backend) => ({
    kind: verified.apply(() => kind),
    capabilities: verified.apply(() => capabilities),
  }),
};

function propsOf(kind: Kind, name: string, args: object): pulumi.Inputs {
  try {
    const inputs = expandShorthands(kind, args);
    // Pulumi drops these two before check could name them, and a Schema with `id: 7` would get some other id.
    const reserved = ["id", "urn"].filter((key) => inputs[key] !== undefined);
    const remedy = `Remove it. The properties of a ${kind} are: ${KINDS[kind].properties.join(", ")}.`;
    if (reserved.length === 0)
      return { ...Object.fromEntries(KINDS[kind].properties.map((key) => [key, undefined])), ...inputs };
    throw new ProgramError(
      reserved.map((key) => finding("input/unknown-key", key, `There is no input "${key}".`, remedy)),
    );
  } catch (error) {
    throw error instanceof ProgramError ? new ProgramError(error.findings, { kind, name }) : error;
  }
}

/** The engine acts on these options without asking the provider. */
function unsafeOptions({
  deleteBeforeReplace,
  replaceWith,
  deletedWith,
}: pulumi.CustomResourceOptions = {}): Finding[] {
  const harms = {
    deleteBeforeReplace:
      deleteBeforeReplace && "deletes the old object before the provider has seen what else the program declares",
    replaceWith: replaceWith?.length && "can delete this object, with its data, although the program still declares it",
    deletedWith:
      deletedWith &&
      KIND in deletedWith &&
      "leaves this object live and out of the stack, since no LaserData resource deletes another with it",
  };
  return Object.entries(harms).flatMap(([option, harm]) =>
    harm ? finding("resource/unsafe-option", "", `With ${option}, Pulumi ${harm}.`, "Remove the option.") : [],
  );
}

function classFor(adapter: Adapter, kind: Kind): ResourceBase {
  const made = class extends adapter.base(kind, KINDS[kind]) {
    static isInstance(value: unknown): boolean {
      return pulumi.Resource.isInstance(value) && (value as { [KIND]?: Kind })[KIND] === kind;
    }

    constructor(name: string, args: object, opts?: pulumi.CustomResourceOptions) {
      const props = propsOf(kind, name, args);
      const { secrets = [] } = KINDS[kind];
      for (const key of secrets) if (props[key] !== undefined) props[key] = pulumi.secret(props[key]);
      const options = secrets.length > 0 ? pulumi.mergeOptions(opts, { additionalSecretOutputs: [...secrets] }) : opts;
      const resume = skipLeakTraces();
      try {
        super(name, props, options);
      } finally {
        resume();
      }
      // A message about `this` waits for its URN, which a failed run never gives, and every later one waits behind it.
      for (const item of unsafeOptions(opts)) void pulumi.log.warn(formatFinding(item, { kind, name }));
      Object.assign(this, corrections[kind]?.(this as never, props));
    }

    get [KIND](): Kind {
      return kind;
    }
  };
  return Object.defineProperty(made, "name", { value: kind });
}

/** @internal */
export function classesFor(adapter: Adapter): Classes {
  const kinds = Object.keys(KINDS) as Kind[];
  // Pulumi gives an instance its properties at run time, from the keys of its props.
  const classes = Object.fromEntries(kinds.map((kind) => [kind, classFor(adapter, kind)])) as unknown as Constructors;
  const builder = (): ProjectionBindingBuilder => new ProjectionBindingBuilder();
  return { ...classes, ProjectionBinding: Object.assign(classes.ProjectionBinding, { builder }) };
}
