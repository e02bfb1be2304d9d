import { classesFor } from "./resources/classes";
import { lookupsFor } from "./resources/lookups";
import { pluginAdapter } from "./resources/plugin";
import { typedStreamFor, type TypedStream as Component } from "./resources/typed-stream";
import type * as types from "./resources/types";

const classes = classesFor(pluginAdapter);

export const { Schema, Projection, ProjectionBinding, Backend, Stream, Topic } = classes;
export type Schema = types.Schema;
export type Projection = types.Projection;
export type ProjectionBinding = types.ProjectionBinding;
export type Backend = types.Backend;
export type Stream = types.Stream;
export type Topic = types.Topic;

export const TypedStream = typedStreamFor(classes);
export type TypedStream<Value = unknown> = Component<Value>;
export type { TypedField } from "./resources/typed-fields";
export type { TypedStreamArgs } from "./resources/typed-stream";

export const { getSchema, getSchemaOutput, getProjection, getProjectionOutput, getBackends, getBackendsOutput } =
  lookupsFor(pluginAdapter);

export { LaserDataError, type Finding } from "../provider/findings";
export type { ProjectionBindingBuilder } from "./resources/binding-builder";
export { Provider } from "./resources/plugin";
export type * from "./resources/types";
