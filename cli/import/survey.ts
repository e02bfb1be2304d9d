import { LaserDataError, parseFindings } from "../../provider/findings";
import type { Deployment } from "../../provider/registry";
import { createLifecycle, type Kind, type Props } from "../../provider/resources";
import { findBackend, nameOf } from "../../provider/resources/backend/advertised";
import { EMBEDDED, sourceKey, targetsOf, type Binding, type Projection } from "../../provider/wire";
import type { Selection } from "./selection";
import { unexpressed } from "./unexpressed";

/** A live object with the inputs that declare it. */
export interface Found {
  readonly kind: Kind;
  readonly id: string;
  readonly inputs: Props;
}

export interface Skipped {
  readonly kind: Kind;
  readonly id: string;
  readonly reason: string;
}

export interface Survey {
  readonly found: readonly Found[];
  /** Objects, and settings of declared objects, that the program does not express. */
  readonly skipped: readonly Skipped[];
}

const silent = { log: (): void => undefined };

/**
 * Reads each object as `pulumi import` would, and checks it as the first `up` will, so that the program holds only what
 * that `up` can adopt.
 */
export async function survey(
  deployment: Deployment,
  selection: Selection,
  onProgress: (done: number, of: number) => void,
): Promise<Survey> {
  const info = await deployment.describe();
  const lifecycle = createLifecycle(
    { config: {} },
    { ...deployment, settings: { ...deployment.settings, adopt: true } },
  );
  const backends = selection.bindings.flatMap(targetsOf).flatMap(({ backend }) => findBackend(info, backend) ?? []);
  const wanted = (kind: Kind, ids: readonly string[]): { kind: Kind; id: string }[] =>
    [...new Set(ids)].map((id) => ({ kind, id }));
  const objects = [
    ...wanted(
      "Backend",
      backends.map((backend) => nameOf(info, backend)).filter((name) => name !== EMBEDDED),
    ),
    ...wanted("Stream", selection.streams),
    ...wanted("Topic", selection.topics.map(sourceKey)),
    ...wanted(
      "Schema",
      selection.schemas.map(({ id }) => String(id)),
    ),
    ...wanted(
      "Projection",
      selection.projections.map(({ id }) => id),
    ),
    ...wanted(
      "ProjectionBinding",
      selection.bindings.map(({ source }) => sourceKey(source)),
    ),
  ];
  const live = new Map<string, Projection | Binding>([
    ...selection.projections.map((one) => [`Projection ${one.id}`, one] as const),
    ...selection.bindings.map((one) => [`ProjectionBinding ${sourceKey(one.source)}`, one] as const),
  ]);

  const found: Found[] = [];
  const skipped: Skipped[] = [];
  const schemas = new Map<string, string>();

  async function declare(kind: Kind, id: string): Promise<string | undefined> {
    const { inputs = {} } = (await lifecycle.read(kind, id, undefined, undefined, silent)) ?? {};
    const { failures } = await lifecycle.check(kind, undefined, inputs, silent);
    if (failures.length > 0) throw new LaserDataError(parseFindings(failures.join("\n")).map(({ finding }) => finding));
    if (kind === "Schema") {
      const key = JSON.stringify([inputs.fingerprint, inputs.name]);
      if (schemas.has(key)) return `It equals schema ${schemas.get(key)}, which is declared. It stays live.`;
      schemas.set(key, id);
    }
    found.push({ kind, id, inputs });
    const wire = live.get(`${kind} ${id}`);
    return wire && unexpressed(wire, inputs, info);
  }

  for (const [done, { kind, id }] of objects.entries()) {
    onProgress(done, objects.length);
    const reason = await declare(kind, id).catch((error: unknown) => {
      // A server that fails is no fact about the object, and going on would write a program with holes in it.
      if (!(error instanceof LaserDataError) || error.findings.some(({ code }) => code.startsWith("deployment/")))
        throw error;
      return error.findings.map(({ message }) => message).join(" ");
    });
    if (reason) skipped.push({ kind, id, reason });
  }
  return { found, skipped };
}
