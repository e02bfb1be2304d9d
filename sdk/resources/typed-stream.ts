import * as pulumi from "@pulumi/pulumi";
import { finding, nearest, type Code } from "../../provider/findings";
import { schemaName, type StreamDefinition } from "../client/definition";
import type { Classes } from "./classes";
import { ProgramError } from "./program-error";
import { expandShorthands } from "./shorthands";
import type { TypedField } from "./typed-fields";
import type * as types from "./types";

/** One token for both adapters, so that a stack keeps its URNs when it moves between them. */
const TOKEN = "laserdata:index:TypedStream";

export interface TypedStreamArgs<Value> {
  /** What `defineStream` returned. The application opens the same one. */
  readonly definition: StreamDefinition<Value, unknown>;
  /** The Iggy stream that the topic is made in: its name, or a `Stream`. */
  readonly stream: types.TopicArgs["stream"];
  /**
   * The columns of the table. Without them there is no projection and no binding.
   * @example ["id", { name: "city", pointer: "/address/city" }]
   */
  readonly fields?: readonly TypedField<Value>[];
  /**
   * Lets a delete or a rename of the topic go through. It counts only once it is in state: apply it first.
   * @default false
   */
  readonly allowDeletion?: pulumi.Input<boolean>;
  /** More inputs of the topic, such as `durable` and `messageExpiry`. It has one partition, which keeps the order. */
  readonly topic?: Omit<
    types.TopicArgs,
    "stream" | "name" | "maxSize" | "fitSegments" | "partitions" | "allowDeletion"
  >;
  /** More inputs of the schema, such as `compatibility` and `waive`. */
  readonly schema?: Omit<types.SchemaArgs, "avro" | "jsonSchema" | "file" | "protobuf" | "name">;
  /** More inputs of the projection, such as `sampleSize`. Its id is `<stream>.<name>.v1` unless one is given. */
  readonly projection?: Partial<Omit<types.ProjectionArgs, "fields" | "contentType" | "schemas" | "graph">>;
  /** More inputs of the binding, such as `targets` and `retention`. */
  readonly binding?: Omit<types.ProjectionBindingArgs, "source" | "defaultProjection">;
}

/** A topic with a byte budget, the JSON Schema of its type and, given `fields`, its projection and binding. */
export interface TypedStream<Value = unknown> extends pulumi.ComponentResource {
  readonly definition: StreamDefinition<Value, unknown>;
  readonly topic: types.Topic;
  readonly schema: types.Schema;
  readonly projection: types.Projection | undefined;
  readonly binding: types.ProjectionBinding | undefined;
}

export interface TypedStreamConstructor {
  /** A topic with a byte budget, the JSON Schema of its type and, given `fields`, its projection and binding. */
  new <Value>(name: string, args: TypedStreamArgs<Value>, opts?: pulumi.ComponentResourceOptions): TypedStream<Value>;
}

const KEYS = ["definition", "stream", "fields", "allowDeletion", "topic", "schema", "projection", "binding"];

const refusal = (name: string, code: Code, path: string, message: string, remedy: string): ProgramError =>
  new ProgramError([finding(code, path, message, remedy)], { kind: "TypedStream", name });

/** No provider checks a component's arguments, and a JavaScript program has no compiler. */
function checkArgs(name: string, args: Partial<TypedStreamArgs<unknown>> = {}): void {
  const unknown = Object.keys(args).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) {
    const meant = nearest(unknown, KEYS);
    const remedy = meant ? `Did you mean "${meant}"?` : `The inputs are ${KEYS.join(", ")}.`;
    throw refusal(name, "input/unknown-key", unknown, `There is no input "${unknown}".`, remedy);
  }
  if (typeof args.definition?.jsonSchema !== "string") {
    throw refusal(name, "input/invalid", "definition", "This is not a definition.", "Pass what defineStream returned.");
  }
  if (!args.stream)
    throw refusal(name, "input/invalid", "stream", "No stream is given.", "Give its name, or a Stream.");
  const idle = (["projection", "binding"] as const).find((key) => args[key] && !args.fields);
  if (idle) throw refusal(name, "input/invalid", idle, `Without fields there is no ${idle}.`, "Give fields.");
}

/** For each run of a program, since the Automation API has many in one process: who has which topic, on which provider. */
const runs = new WeakMap<object, Map<string, { readonly owner: string; readonly provider: unknown }[]>>();

/** Gives the refusal, if the topic is taken. */
function claim(owner: string, topic: string, provider: unknown): ProgramError | undefined {
  const run = pulumi.runtime.getStackResource() ?? runs;
  const topics = runs.get(run) ?? new Map<string, { owner: string; provider: unknown }[]>();
  runs.set(run, topics);
  const claims = topics.get(topic) ?? [];
  const rival = claims.find((other) => other.provider === provider);
  if (rival) {
    const message = `The TypedStream "${rival.owner}" already defines "${topic}".`;
    const remedy = "Give each definition a name of its own, or put them in different streams.";
    return refusal(owner, "client/duplicate-definition", "definition", message, remedy);
  }
  topics.set(topic, [...claims, { owner, provider }]);
  return undefined;
}

export function typedStreamFor({ Topic, Schema, Projection, ProjectionBinding }: Classes): TypedStreamConstructor {
  return class TypedStream<Value> extends pulumi.ComponentResource {
    readonly definition: StreamDefinition<Value, unknown>;
    readonly topic: types.Topic;
    readonly schema: types.Schema;
    readonly projection: types.Projection | undefined;
    readonly binding: types.ProjectionBinding | undefined;

    constructor(name: string, args: TypedStreamArgs<Value>, opts?: pulumi.ComponentResourceOptions) {
      checkArgs(name, args);
      super(TOKEN, name, {}, opts);
      const { definition, fields, allowDeletion } = args;
      const child = { parent: this };
      const given = expandShorthands("Topic", { stream: args.stream }).stream as pulumi.Input<string>;
      const claimed = (stream: string): string => {
        const provider = this.getProvider("laserdata:index:Topic");
        const taken = claim(name, schemaName({ stream, topic: definition.name }), provider);
        if (taken && typeof given === "string") throw taken;
        if (!taken) return stream;
        // An error thrown inside an apply would hang an inline program, and a logged one fails no other kind of
        // program. So the topic also gets a stream name that its check refuses.
        void pulumi.log.error(taken.message, this);
        return "";
      };
      const stream = pulumi.output(given);
      const free = pulumi.output(typeof given === "string" ? claimed(given) : stream.apply(claimed));

      this.definition = definition;
      this.topic = new Topic(
        `${name}-topic`,
        {
          ...args.topic,
          stream: free,
          name: definition.name,
          maxSize: Math.ceil(definition.capacityBytes),
          fitSegments: true,
          allowDeletion,
        },
        child,
      );
      this.schema = new Schema(
        `${name}-schema`,
        {
          ...args.schema,
          jsonSchema: definition.jsonSchema,
          name: stream.apply((known) => schemaName({ stream: known, topic: definition.name })),
        },
        child,
      );
      this.projection =
        fields &&
        new Projection(
          `${name}-projection`,
          {
            ...args.projection,
            projectionId: args.projection?.projectionId ?? pulumi.interpolate`${stream}.${definition.name}.v1`,
            contentType: "json",
            fields,
            schemas: [this.schema],
          },
          child,
        );
      this.binding =
        this.projection &&
        new ProjectionBinding(
          `${name}-binding`,
          { ...args.binding, source: this.topic, defaultProjection: this.projection },
          child,
        );
      this.registerOutputs({});
    }
  };
}
