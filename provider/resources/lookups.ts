import { failure, LaserDataError } from "../findings";
import type { Deployment } from "../registry/types";
import type { z } from "zod";
import { advertised, nameOf } from "./backend/advertised";
import { complete, parseInputs } from "../lifecycle/draft";
import { lookupDefinitions, type Lookup } from "./lookup-definitions";
import { unknownKind } from "./projection";
import { isKnownKind, projectionInputsOf } from "./projection/wire-form";
import { describedBy } from "./schema/definition";
import { liveSchema } from "./schema/ids";
import { plain } from "../lifecycle/plain";
import type { Props } from "../lifecycle/types";

function argumentsOf<A>(type: z.ZodObject & z.ZodType<A>, given: Props): A {
  const draft = parseInputs(type, given);
  const args = complete(draft);
  if (!args || draft.findings.length > 0) throw new LaserDataError(draft.findings);
  return args;
}

async function idByName(
  deployment: Deployment,
  name: string | undefined,
  version: number | undefined,
): Promise<number> {
  if (name === undefined)
    throw failure("input/missing", "", "getSchema has nothing to look for.", "Give schemaId, or name and version.");
  const named = (await deployment.fresh.schemas())
    .filter(({ schema, dropped }) => !dropped && schema.name === name)
    .map(({ schema }) => schema);
  const [match, another] = named.filter((schema) => version === undefined || schema.version === version);
  if (match && !another) return match.id;
  const wanted = `"${name}"${version === undefined ? "" : ` at version ${version}`}`;
  const those = named.map((schema) => `id ${schema.id} (version ${schema.version ?? "not set"})`).join(", ");
  if (match)
    throw failure(
      "schema/ambiguous",
      "name",
      `Several live schemas are named ${wanted}: ${those}.`,
      `Give ${version === undefined ? "version or " : ""}schemaId.`,
    );
  throw failure(
    "resource/not-found",
    "name",
    `No live schema is named ${wanted}.`,
    those ? `Under that name there is ${those}.` : "`pulumi-laserdata status` lists the schemas.",
  );
}

const lookups: Readonly<Record<Lookup, (deployment: Deployment, given: Props) => Promise<Props>>> = {
  async getSchema(deployment, given) {
    const { schemaId, name, version } = argumentsOf(lookupDefinitions.getSchema.inputs, given);
    const { def, compiled } = await liveSchema(schemaId ?? (await idByName(deployment, name, version)), {
      read: deployment.fresh,
    });
    if ((name ?? def.name) !== def.name || (version ?? def.version) !== def.version) {
      throw failure(
        "resource/not-found",
        "schemaId",
        `Schema ${def.id} is registered under another name or version.`,
        "Give either schemaId, or name and version.",
      );
    }
    return { schemaId: def.id, name: def.name, version: def.version, ...describedBy(compiled) };
  },

  async getProjection(deployment, given) {
    const { projectionId } = argumentsOf(lookupDefinitions.getProjection.inputs, given);
    const entry = await deployment.fresh.projection(projectionId);
    if (!entry)
      throw failure(
        "resource/not-found",
        "projectionId",
        `No projection has the id "${projectionId}".`,
        "`pulumi-laserdata status` lists them.",
      );
    const { projection, bindings } = entry;
    if (!isKnownKind(projection)) throw unknownKind(projection, "Name it by its id, without a lookup.");
    const { inlinePayload = true, graph, vectorField } = projectionInputsOf(projection);
    return {
      projectionId,
      name: projection.name,
      version: projection.version,
      contentType: projection.content_type,
      fields: projection.extraction.fields.map(({ name, pointer, field_type }) => ({
        name,
        pointer,
        type: field_type,
      })),
      vectorField,
      inlinePayload,
      graph: graph && { edges: [], ...plain(graph as Props) },
      sources: bindings.map(({ source }) => ({ stream: source.stream, topic: source.topic })),
    };
  },

  async getBackends(deployment, given) {
    argumentsOf(lookupDefinitions.getBackends.inputs, given);
    const info = await deployment.describe();
    return { backends: info.backends.map((backend) => ({ backendId: nameOf(info, backend), ...advertised(backend) })) };
  },

  async getDeployment(deployment, given) {
    argumentsOf(lookupDefinitions.getDeployment.inputs, given);
    const { dialect, control, hasRoles = false, scope, scopeRequired = false } = await deployment.describe();
    return { dialect, control, hasRoles, scope, scopeRequired };
  },
};

export async function lookup(name: Lookup, deployment: Deployment, given: Props): Promise<Props> {
  // A program may change what it is given, so it always gets a copy, which `plain` does not promise.
  return JSON.parse(JSON.stringify(await lookups[name](deployment, given))) as Props;
}
