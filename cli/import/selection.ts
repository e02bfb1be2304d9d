import { failure, nearest } from "../../provider/findings";
import { nameProblem } from "../../provider/iggy/names";
import type { Deployment } from "../../provider/registry";
import { admitted, type Binding, type Projection, type SchemaDef, type Source } from "../../provider/wire";

export interface Narrowing {
  readonly stream?: string;
  readonly prefix?: string;
}

export interface Selection {
  readonly streams: readonly string[];
  readonly topics: readonly Source[];
  readonly schemas: readonly SchemaDef[];
  readonly projections: readonly Projection[];
  readonly bindings: readonly Binding[];
}

const OWN_STREAM = /^_agdx(\b|_)/;

const sortedBy = <T>(items: readonly T[], key: (item: T) => string): T[] =>
  items.toSorted((a, b) => key(a).localeCompare(key(b), "en", { numeric: true }));
const sourceName = ({ stream, topic }: Source): string => `${stream}/${topic}`;

/** What is live and asked for, less LaserData's own streams and the tombstones. */
export async function select(deployment: Deployment, { stream, prefix = "" }: Narrowing): Promise<Selection> {
  const [iggy, { control }] = [await deployment.iggy(), await deployment.describe()];
  const { shared } = deployment;
  const everyStream = (await iggy.streams()).map(({ name }) => name);
  const inStream = (name: string): boolean => stream === undefined || name === stream;
  const named = (...names: readonly string[]): boolean => names.some((name) => name.startsWith(prefix));

  const streams = everyStream.filter((name) => inStream(name) && name !== control.stream && !OWN_STREAM.test(name));
  const topics: Source[] = [];
  // A name that Iggy takes for an id would list another stream's topics.
  for (const name of streams.filter((one) => nameProblem(one) === undefined)) {
    topics.push(...(await iggy.topics(name)).map((topic) => ({ stream: name, topic: topic.name })));
  }
  const streamBindings = (await shared.bindings()).filter(({ source }) => inStream(source.stream));
  if (stream !== undefined && !everyStream.includes(stream) && streamBindings.length === 0) {
    const meant = nearest(stream, everyStream);
    throw failure(
      "resource/not-found",
      "stream",
      `There is no stream "${stream}".`,
      meant ? `Did you mean "${meant}"?` : "Check its spelling.",
    );
  }
  const bound = new Set(streamBindings.flatMap(admitted));
  const projections = (await shared.projections()).map(({ projection }) => projection);
  // Nothing ties a schema to a stream, except a registry that is scoped to it.
  const schemas = stream === undefined || stream === deployment.settings.scope ? await shared.schemas() : [];

  const selection: Selection = {
    streams: sortedBy(
      streams.filter((name) => named(name)),
      String,
    ),
    topics: sortedBy(
      topics.filter((source) => named(source.stream, source.topic)),
      sourceName,
    ),
    schemas: schemas
      .filter(({ schema, dropped }) => !dropped && named(schema.name ?? ""))
      .map(({ schema }) => schema)
      .sort((a, b) => a.id - b.id),
    projections: sortedBy(
      projections.filter(({ id }) => named(id) && (stream === undefined || bound.has(id))),
      ({ id }) => id,
    ),
    bindings: sortedBy(
      streamBindings.filter(
        (binding) => named(binding.source.stream, binding.source.topic) || admitted(binding).every((id) => named(id)),
      ),
      ({ source }) => sourceName(source),
    ),
  };
  if (prefix !== "" && Object.values(selection).flat().length === 0)
    throw failure("resource/not-found", "prefix", `No name starts with "${prefix}".`, "Check its spelling and case.");
  return selection;
}
