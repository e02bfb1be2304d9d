import { backendInputs, backendOutputs } from "./backend/inputs";
import { bindingInputs, bindingOutputs } from "./binding/inputs";
import { projectionInputs, projectionOutputs } from "./projection/inputs";
import { schemaInputs, schemaOutputs } from "./schema/inputs";
import { streamInputs, streamOutputs } from "./stream/inputs";
import { topicInputs, topicOutputs } from "./topic/inputs";

/** The public face of each resource. Its TypeScript types, its check, schema.json and its reference page come from here. */
export const definitions = {
  Schema: {
    description:
      "An Avro, Protobuf or JSON Schema under a permanent id. Deleting it leaves a tombstone, and old records keep decoding.",
    id: "the schema id, such as `7`",
    idInputs: ["schemaId"],
    inputs: schemaInputs,
    outputs: schemaOutputs,
  },
  Projection: {
    description: "A plan that extracts rows, or a graph, from records. Deleting it leaves its rows alone.",
    id: "the `projectionId`",
    idInputs: ["projectionId"],
    inputs: projectionInputs,
    outputs: projectionOutputs,
  },
  ProjectionBinding: {
    description: "Turns one topic's records into rows of a table, through the projections that it allows.",
    id: "`stream/topic`, each part percent-encoded",
    idInputs: ["source"],
    inputs: bindingInputs,
    outputs: bindingOutputs,
  },
  Backend: {
    description: "A checked claim on a backend that operators have configured. It creates and deletes nothing.",
    id: "the `backendId`",
    idInputs: ["backendId"],
    inputs: backendInputs,
    outputs: backendOutputs,
  },
  Stream: {
    description: "An Iggy stream. It is deleted only with `allowDeletion`, and only when no topic is left in it.",
    id: "the stream's name",
    idInputs: ["name"],
    inputs: streamInputs,
    outputs: streamOutputs,
  },
  Topic: {
    description: "An Iggy topic. It is deleted only with `allowDeletion`.",
    id: "`stream/name`, each part percent-encoded",
    idInputs: ["stream", "name"],
    inputs: topicInputs,
    outputs: topicOutputs,
  },
} as const;

export type Kind = keyof typeof definitions;

export function isKind(text: string): text is Kind {
  return Object.hasOwn(definitions, text);
}
