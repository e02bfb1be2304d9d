import type { CatalogueEntry, CodeTable } from "./entry";

const refusal = (summary: string): CatalogueEntry => ({ severity: "error", waivable: false, summary });
const risk = (summary: string): CatalogueEntry => ({ severity: "error", waivable: true, summary });
const warning = (summary: string): CatalogueEntry => ({ severity: "warning", waivable: true, summary });
const note = (summary: string): CatalogueEntry => ({ severity: "info", waivable: true, summary });

export const resourceCodes = {
  "input/unknown-key": refusal("An input's name is not one that the resource takes."),
  "input/missing": refusal("A required input is missing."),
  "input/invalid": refusal("An input has the wrong type, or a value out of range."),
  "input/bad-name": refusal("A name is empty, too long, holds control characters, or would be taken for an id."),
  "input/bad-pointer": refusal("A pointer is not an RFC 6901 JSON pointer."),
  "input/secret-id": refusal("An input that becomes the resource's id is secret, and Pulumi stores ids in clear."),
  "check/skipped": warning("A check could not run in the preview. It runs at `up`."),
  "waiver/invalid": refusal("A waiver names a code that does not exist or cannot be waived."),
  "waiver/unused": { severity: "warning", waivable: false, summary: "A waiver no longer matches any finding." },

  "resource/already-live": warning("The object is already live, so `up` will refuse to create it without `adopt`."),
  "resource/already-exists": refusal("The object is already live, and creating it would overwrite or share it."),
  "resource/declared-twice": refusal("Two resources in this stack declare the same object."),
  "resource/adopted": note("An object that is already live is taken over."),
  "resource/adopt-differs": risk("The object to adopt differs from its declaration. A waiver overwrites it."),
  "resource/kept": note("A delete left the object in place, and only dropped it from state."),
  "resource/unknown-kind": refusal("The object is of a kind from a newer server, which is never written."),
  "resource/newer-kind": warning("The object uses a kind from a newer server. It is shown as it came."),
  "resource/not-found": refusal("Nothing is live under that id or name."),
  "resource/gone": refusal("The object is no longer live, so it cannot be updated."),
  "resource/unsupported": refusal("The deployment's dialect or capabilities cannot express this."),
  "resource/deletion-not-allowed": refusal(
    "A stream or topic would be deleted, and `allowDeletion` is not in its state.",
  ),
  "resource/recreated": warning("A stream or topic was deleted and made again outside this stack."),
  "resource/drifted": warning("The object was changed or deleted outside this stack, and `up` will undo that."),
  "resource/replaced": note("Gives the reason for a replacement."),
  "state/newer-format": refusal("The state was written by a newer release of the provider."),
  "state/other-deployment": refusal("The state was written against another deployment, so the step is refused."),
  "state/deployment-differs": warning("The settings point at another deployment than the one in state."),

  "schema/id-permanent": refusal("The id already holds a different definition, and ids are never reused."),
  "schema/tombstone": refusal("The id belongs to a dropped schema."),
  "schema/unlisted": warning("The credentials may not list schemas, so an equal one cannot be looked for."),
  "schema/ambiguous": refusal("Several live schemas match a lookup."),
  "schema/new-id": warning("The meaning or the pinned id changes, so producers must stamp a new id."),
  "schema/labels-kept": note("A name, version or documentation changes in state only."),

  "projection/too-many-fields": refusal("A projection indexes more than 32 fields."),
  "projection/duplicate-field": refusal("One field name is declared with different pointers or types."),
  "projection/field-name": warning("Newer deployments refuse a field name that is not an identifier."),
  "projection/no-fields": warning("A projection of rows indexes no field, so it drops records without index headers."),
  "projection/kind-changed": refusal("A projection cannot go from rows to a graph, or back, under one id."),
  "projection/in-use": refusal("A live binding still admits the projection."),
  "projection/new-id": warning("The projection's id changes, so producers and bindings must move to the new one."),
  "projection/field-dropped": warning("New rows will no longer have a field that existing rows have."),

  "binding/no-projection": refusal("A binding admits no projection, so it could not be read back."),
  "binding/default-not-allowed": refusal("The default projection is not among the allowed ones."),
  "binding/read-write-target": refusal("A binding needs exactly one read-write target, which is never at-most-once."),
  "binding/duplicate-target": refusal("One table is a target twice."),
  "binding/projection-missing": refusal("A binding names a projection that is not registered."),
  "binding/projection-unseen": warning(
    "A binding names a projection that is neither registered nor declared before it.",
  ),
  "binding/projection-left": warning("A projection leaves a binding, and producers may still stamp it."),
  "binding/default-changed": warning("Records that stamp no projection are handled differently from now on."),
  "binding/table-left": warning("A table stops receiving this topic's rows."),
  "binding/source-missing": warning("The source topic does not exist yet."),
  "binding/shared-table": warning("Two sources write one table."),
  "binding/reapplied": note("A binding is applied again because its topic, backend or projections have changed."),
  "retention/keeps-less": risk("The new retention may delete rows that the old one kept."),

  "backend/not-advertised": refusal("The deployment does not advertise that backend."),
  "backend/not-ready": refusal("The backend is not ready, so it cannot be claimed."),
  "backend/degraded": warning("A backend that this stack uses is not ready at present."),
  "backend/mismatch": refusal("The backend is not of the declared kind, or lacks a declared capability."),
  "backend/not-a-target": refusal("Only an operational backend can be a binding's target."),
  "backend/unverified": warning("The deployment does not advertise enough to verify the claim."),

  "stream/not-empty": refusal("The stream still has topics, which deleting it would take along."),
  "stream/replaced": warning("Renaming a stream deletes the old one."),
  "topic/replaced": warning("Renaming a topic deletes the old one with its messages."),
  "topic/shorter-expiry": risk("A shorter expiry deletes messages."),
  "topic/smaller-cap": risk("A smaller size cap may delete messages."),
  "topic/fewer-partitions": risk("Removing partitions deletes their messages."),
  "topic/create-only": refusal("An option that Iggy takes only at creation would change."),
  "topic/unknown-option": risk("An option is not one that Iggy is known to take."),
  "topic/cap-not-honoured": warning("Iggy keeps more than a small size cap asks for."),
  "topic/control-topic": refusal("The control topic cannot be a resource: changing it could lose the registry."),
} as const satisfies CodeTable;
