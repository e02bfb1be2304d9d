import { isDeepStrictEqual } from "node:util";
import { catalogue, finding, LaserDataError, quoting, type Finding } from "../findings";
import type { CommonInputs } from "./behaviour";
import { check } from "./check";
import { diff, wasChecked } from "./diff";
import { inputOf, isProps, parseInputs, pathText, type Path } from "./draft";
import { differences, isSent } from "./plan";
import { read } from "./read";
import { objectKey } from "./ownership";
import type { FindingLog } from "./finding-log";
import { plain } from "./plain";
import { fromStored } from "./state";
import { keyOf, logFor, type Operation } from "./operation";
import type { Checked, Plan, Props, Stored } from "./types";
import { shown } from "./wording";
import { create, update } from "./write";

// Drift in a plain preview. Pulumi's own way, a refresh before every operation, cannot be told from `pulumi refresh`, runs
// with the settings in state and also precedes a destroy: an outage or a changed password would fail every preview and up,
// and a destroy would take over, and delete, a topic that someone else has made under the same name. So diff looks itself.

type Sighting = (Stored & { readonly inputs: Props }) | "gone";

/** `next`, with the value at a path taken from `old`. A `*` stands for every key or index. */
function keeping([key, ...rest]: Path, old: unknown, next: unknown): unknown {
  if (key === undefined) return old;
  const kept = (name: string | number, before: unknown, after: unknown): unknown =>
    key === "*" || key === name ? keeping(rest, before, after) : after;
  if (Array.isArray(old) && Array.isArray(next))
    return next.map((item: unknown, index) => kept(index, old[index], item) ?? item);
  if (!isProps(old) || !isProps(next ?? {})) return next;
  const after = (next ?? {}) as Props;
  return Object.fromEntries(
    Object.keys({ ...after, ...old }).map((name) => [name, kept(name, old[name], after[name])]),
  );
}

/** The engine fills ignored inputs from its last inputs, which would undo the very drift that they are meant to allow. */
function withIgnored<I extends CommonInputs>({ behaviour, call }: Operation<I>, old: Stored, given: Props): Props {
  if (!call.ignored?.length) return given;
  const paths = call.ignored.flatMap(([first, ...rest]) =>
    behaviour.sent.filter((key) => first === "*" || first === key).map((key) => [key, ...rest]),
  );
  const { raw } = fromStored(behaviour, old).draft;
  return plain(paths.reduce((next, path) => keeping(path, raw, next) as Props, given));
}

/** The object as a refresh would find it, or `undefined` when that cannot be told. Nothing is stored. */
async function look<I extends CommonInputs>(
  op: Operation<I>,
  stored: Stored,
  log: FindingLog,
): Promise<Sighting | undefined> {
  // A command that was not seen applied may be yet, so its object's absence says nothing.
  if (fromStored(op.behaviour, stored).memory.pending) return undefined;
  // A refresh diffs what it has just read, with no check between.
  if (op.provider.run.wasRead(op.kind, stored.id) && !wasChecked(op, stored)) return undefined;
  if (typeof (await op.provider.reach(log)) === "string") return undefined;
  try {
    return (await read(op, stored.id, stored.state, undefined)) ?? "gone";
  } catch (error) {
    if (!(error instanceof LaserDataError)) throw error;
    if (error.has("state/other-deployment")) return undefined;
    const message = `It was not compared with the deployment. ${error.findings.map((item) => item.message).join(" ")}`;
    log.record([finding("check/skipped", "", message, "Run `pulumi refresh` when it can be read.")]);
    return undefined;
  }
}

const isUnused = ({ code }: Finding): boolean => code === "waiver/unused";
/** The objects whose check left a finding to their diff. */
const deferred = ({ provider }: Pick<Operation<CommonInputs>, "provider">): Set<string> =>
  provider.run.once("deferred", () => new Set());

/**
 * Leaves to diff what depends on drift. A loss on an input that was not edited comes from drift, and only diff is told
 * whether `ignoreChanges` lets that stand. A waiver that matches nothing in the edit may be needed to undo drift.
 */
export async function checkLive<I extends CommonInputs>(
  op: Operation<I>,
  old: Props | undefined,
  given: Props,
): Promise<Checked> {
  const { behaviour, kind } = op;
  if (!old || Object.keys(old).length === 0) return check(op, old, given);
  const idOf = (inputs: Props): string | undefined => behaviour.id(parseInputs(behaviour.inputs, inputs).values);
  const drifts = ({ code, path }: Finding): boolean =>
    catalogue[code].loses === true &&
    isDeepStrictEqual(old[inputOf(path)], given[inputOf(path)]) &&
    idOf(given) !== undefined &&
    idOf(given) === idOf(old);
  const left: Finding[] = [];
  const checked = await check(op, old, given, (item) => (isUnused(item) || drifts(item)) && left.push(item) > 0);
  if (left.length === 0) return checked;
  const draft = parseInputs(behaviour.inputs, checked.inputs);
  deferred(op).add(objectKey(kind, keyOf(behaviour, draft.values) ?? ""));
  // No diff follows a failed check, and a waiver that missed may be why it failed.
  if (checked.failures.length > 0) logFor(op, draft).record(left.filter(isUnused));
  return checked;
}

/** Undoing drift is an edit, or a create, that the engine's check did not see. */
async function recheck<I extends CommonInputs>(op: Operation<I>, live: Props | undefined, given: Props): Promise<void> {
  const { errors, inputs } = await check(op, live, given);
  if (errors.length > 0) throw new LaserDataError(errors, logFor(op, parseInputs(op.behaviour.inputs, inputs)).subject);
}

function drifted(path: Path, declared: unknown, live: unknown): Finding {
  return quoting(
    [String(path[0])],
    finding(
      "resource/drifted",
      pathText(path),
      `${pathText(path)} was changed outside this stack, to ${shown(live)}. Up makes it ${shown(declared)}.`,
      "To keep the live value, put it in the program.",
      { old: shown(live), new: shown(declared) },
    ),
  );
}

/** Only an id that the deployment allocates can come out different, and only a replacement may change an id. */
function remaking<I extends CommonInputs>({ behaviour }: Operation<I>, given: Props, planned: Plan): Plan {
  const allocated = behaviour.id(parseInputs(behaviour.inputs, given).values) === undefined;
  const path = Object.keys(behaviour.replaceOn)
    .filter((key) => key in given)
    .slice(0, 1);
  if (allocated)
    return { action: "replace", changes: [...planned.changes, { path, kind: "update", replaces: "it is gone" }] };
  return planned.action === "same" ? { action: "update", changes: [{ path, kind: "update" }], forced: true } : planned;
}

/** The plan against the live object, where that can be read, and else against state. */
export async function diffLive<I extends CommonInputs>(op: Operation<I>, stored: Stored, given: Props): Promise<Plan> {
  const { behaviour, kind, provider } = op;
  const planned = await diff(op, stored, withIgnored(op, stored, given));
  if (planned.action === "replace") return planned;
  const draft = parseInputs(behaviour.inputs, given);
  const log = logFor(op, draft, stored.id);
  const seen = await look(op, stored, log);
  async function asPlanned(): Promise<Plan> {
    if (!deferred(op).has(objectKey(kind, keyOf(behaviour, draft.values) ?? ""))) return planned;
    await recheck(op, fromStored(behaviour, stored).draft.raw, withIgnored(op, stored, given));
    return planned;
  }
  if (seen === undefined) return asPlanned();

  if (seen === "gone") {
    const empty = behaviour.whenRemade ? ` ${behaviour.whenRemade}` : "";
    const message = `It was deleted outside this stack, and up creates it again, whatever Pulumi calls the step.${empty}`;
    log.record([
      quoting([], finding("resource/drifted", "", message, "To leave it deleted, remove it from the program.")),
    ]);
    await recheck(op, undefined, given);
    provider.run.sight(kind, stored.id, undefined);
    return remaking(op, given, planned);
  }

  if (isDeepStrictEqual(seen.state, stored.state)) return asPlanned();
  const [old, live] = [fromStored(behaviour, stored), fromStored(behaviour, seen)];
  const drift = await differences(behaviour, old.draft, live.draft, stored.id);
  if (drift.length === 0 && live.memory.drifted === old.memory.drifted) return asPlanned();
  provider.run.sight(kind, stored.id, seen);
  const inputs = withIgnored(op, seen, given);
  const undone = (await differences(behaviour, live.draft, parseInputs(behaviour.inputs, inputs), stored.id)).filter(
    (edit) => isSent(behaviour, edit) && drift.some(({ path }) => path[0] === edit.path[0]),
  );
  log.record(undone.map(({ path, old, next }) => drifted(path, next, old)));
  await recheck(op, seen.inputs, inputs);
  const needed = await diff(op, seen, inputs);
  if (needed.action === "same") return planned;
  if (planned.action === "same" || planned.forced) return { ...needed, forced: true };
  const changes = new Map([...needed.changes, ...planned.changes].map((change) => [pathText(change.path), change]));
  return { action: "update", changes: [...changes.values()] };
}

export async function updateLive<I extends CommonInputs>(
  op: Operation<I>,
  stored: Stored,
  given: Props,
): Promise<Props> {
  const old = op.provider.run.lastSeen(op.kind, stored);
  return old ? update(op, old, withIgnored(op, old, given)) : (await create(op, given)).state;
}
