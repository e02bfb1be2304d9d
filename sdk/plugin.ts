import { classesFor } from "./resources/classes";
import { lookupsFor } from "./resources/lookups";
import { pluginAdapter } from "./resources/plugin";
import type * as types from "./resources/types";

export const { Schema, Projection, ProjectionBinding, Backend, Stream, Topic } = classesFor(pluginAdapter);
export type Schema = types.Schema;
export type Projection = types.Projection;
export type ProjectionBinding = types.ProjectionBinding;
export type Backend = types.Backend;
export type Stream = types.Stream;
export type Topic = types.Topic;

export const { getSchema, getSchemaOutput, getProjection, getProjectionOutput, getBackends, getBackendsOutput } =
  lookupsFor(pluginAdapter);

export { LaserDataError, type Finding } from "../provider/findings";
export type { ProjectionBindingBuilder } from "./resources/binding-builder";
export { Provider } from "./resources/plugin";
export type * from "./resources/types";
