import { finding, formatFinding, LaserDataError, quoting, waivedCode, waiverProblem, waives } from "../findings";
import type { Code, Finding } from "../findings";
import { adopted, adoptionDifferences, adopts, alreadyLive, occupantOf, shared } from "./adoption";
import type { Behaviour, CommonInputs, Live } from "./behaviour";
import { complete, inputOf, parseInputs, type Draft } from "./draft";
import { sameObject } from "./plan";
import { found, type Rule, type RuleContext } from "./rules";
import type { FindingLog } from "./finding-log";
import { isOutage } from "./provider-process";
import { keyOf, logFor, type Operation } from "./operation";
import { areLeftToPlan } from "./planning";
import type { Checked, Props } from "./types";

function skipped(path: string, why: string): Finding {
  return finding("check/skipped", path, why, "Nothing to do if that is expected: the checks run at up.");
}

/** A check that the deployment would not answer is named; an answer that rules the resource out is a finding. */
async function attempt(check: () => Promise<Finding[]>, onSkip: () => void): Promise<readonly Finding[]> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof LaserDataError)) throw error;
    if (!isOutage(error) && !error.has("deployment/forbidden")) return error.findings;
    onSkip();
    return error.findings.map((item) => skipped("", `A check against the deployment could not run. ${item.message}`));
  }
}

/** A rule sees only the inputs that it needs, so its findings can quote no others. */
async function run<I extends CommonInputs>(
  { definition }: Behaviour<I>,
  rule: Rule<I>,
  { values }: Draft<I>,
  context: RuleContext<I>,
): Promise<Finding[]> {
  const quotable = (key: string): boolean => !definition.secrets?.includes(key);
  return found(await rule.run(values as I, context)).map((item) => quoting(rule.needs.filter(quotable), item));
}

/** Runs the rules that may read the deployment. */
export async function readingRules<I extends CommonInputs>(
  { behaviour, provider }: Operation<I>,
  draft: Draft<I>,
  context: RuleContext<I>,
): Promise<Finding[]> {
  const runnable = behaviour.rules.filter((rule) => rule.reads && !rule.needs.some((key) => draft.unusable.has(key)));
  const results = runnable.map((rule) =>
    attempt(
      async () => run(behaviour, rule, draft, context),
      () => (provider.unchecked = true),
    ),
  );
  return (await Promise.all(results)).flat();
}

async function inputRules<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  draft: Draft<I>,
  old: Draft<I> | undefined,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const rule of behaviour.rules) {
    if (rule.reads || rule.needs.some((key) => draft.unusable.has(key))) continue;
    findings.push(...(await run(behaviour, rule, draft, { old, creating: !old, live: undefined })));
  }
  return findings;
}

async function occupancy<I extends CommonInputs>(op: Operation<I>, draft: Draft<I>, live: Live): Promise<Finding[]> {
  const occupant = await occupantOf(op.behaviour, draft, live);
  if (!occupant) return [];
  const isTaken = live.run.isTaken(op.kind, occupant.id, keyOf(op.behaviour, draft.values));
  if (isTaken && op.behaviour.shares?.(draft.values, false)) return [shared(occupant.id)];
  if (!adopts(draft, live)) return [alreadyLive(occupant.id, "preview")];
  const inputs = complete(draft);
  if (!inputs) return [];
  const differing = await adoptionDifferences(op.behaviour, draft, occupant);
  return [adopted(occupant.id), ...differing];
}

function unusedWaivers<I extends CommonInputs>(
  op: Operation<I>,
  draft: Draft<I>,
  findings: readonly Finding[],
  log: FindingLog,
  earlier: readonly string[],
): Finding[] {
  // A replacement is checked twice, the second time without its old inputs, when its waivers seem to match nothing.
  const usedWaivers = op.provider.run.once("used waivers", () => new Set<string>());
  const incomplete =
    op.provider.unchecked || findings.some((item) => item.code === "check/skipped") || draft.unusable.size > 0;
  return (draft.values.waive ?? []).flatMap((waiver, index) => {
    const path = `waive[${index}]`;
    const memo = `${op.kind} ${log.subject.name} ${waiver}`;
    const isForPlan = !earlier.includes(waiver) && op.behaviour.judgedByPlan?.includes(waivedCode(waiver) as Code);
    if (isForPlan || findings.some((item) => waives(waiver, item))) usedWaivers.add(memo);
    const problem = waiverProblem(waiver, path);
    if (problem || incomplete || usedWaivers.has(memo)) return problem ?? [];
    return finding(
      "waiver/unused",
      path,
      `"${waiver}" matches no finding.`,
      "Remove it, so that it cannot hide a later change.",
    );
  });
}

/** The inputs with what check adds to them, and what is wrong with them offline. */
async function prepare<I extends CommonInputs>(
  op: Operation<I>,
  given: Props,
  old: Draft<I> | undefined,
): Promise<{ draft: Draft<I>; findings: Finding[] }> {
  const { behaviour, call } = op;
  const derived = behaviour.derive?.keys ?? [];
  const own = Object.fromEntries(Object.entries(given).filter(([key]) => !derived.includes(key)));
  const { added = {}, findings: underived = [] } =
    (await behaviour.derive?.from(own, { old: old?.raw, run: op.provider.run })) ?? {};
  const parsed = parseInputs(behaviour.inputs, { ...own, ...added }, old);
  const secretIds = behaviour.definition.idInputs.filter((key) => call.secrets?.includes(key));
  const unknown = parsed.unknown.filter((key) => !derived.includes(key));
  const findings = [
    ...parsed.findings
      .filter((item) => !derived.includes(item.path))
      .map((item) => quoting([inputOf(item.path)], item)),
    ...underived,
    ...(await inputRules(behaviour, parsed, old)),
    ...secretIds.map((key) =>
      finding(
        "input/secret-id",
        key,
        `${key} is secret, but it becomes the resource's id.`,
        "Pass it in clear, with unsecret() if need be.",
      ),
    ),
    // A generated secret is never known before it is made, and no data depends on one.
    ...unknown
      .filter((key) => !behaviour.definition.secrets?.includes(key))
      .map((key) => skipped(key, `${key} is not known yet, so the checks that need it did not run.`)),
  ];
  // A value that can never be sent is kept from the deployment and from the rules about edits.
  const refused = findings
    .filter((item) => /^input\/(?!unknown-key)/.test(item.code))
    .map((item) => inputOf(item.path));
  return { draft: { ...parsed, unusable: new Set([...parsed.unusable, ...refused]) }, findings };
}

export async function check<I extends CommonInputs>(
  op: Operation<I>,
  oldInputs: Props | undefined,
  given: Props,
  /** Picks the findings that a later step will decide on. */
  defers?: (item: Finding) => boolean,
): Promise<Checked> {
  const { behaviour, kind, provider } = op;
  const old = oldInputs && Object.keys(oldInputs).length > 0 ? parseInputs(behaviour.inputs, oldInputs) : undefined;
  const { draft, findings } = await prepare(op, given, old);
  const log = logFor(op, draft, undefined, old);
  const creating = !old || !sameObject(behaviour, old, draft);
  const identified = !behaviour.definition.idInputs.some((key) => draft.unusable.has(key));

  const key = identified ? keyOf(behaviour, draft.values) : undefined;
  if (key !== undefined) provider.run.declare(kind, key, op.call.resource);
  const oldKey = old && keyOf(behaviour, old.values);
  if (oldKey !== undefined) provider.run.noteChecked(kind, oldKey, creating);

  let live: Live | undefined;
  const unusable: Finding[] = [];
  try {
    const reached = await provider.reach(log);
    if (typeof reached !== "string") live = reached;
    else
      log.note(
        skipped("", `${reached} Nothing was checked against the deployment: ids in use, backends, what it supports.`),
      );
  } catch (error) {
    if (!(error instanceof LaserDataError)) throw error;
    unusable.push(...error.findings);
  }
  if (!live) provider.unchecked = true;
  const settings = unusable.length === 0 && provider.configured ? provider.deployment.settings : undefined;
  const needsCensus = !live && settings?.census === "required";

  findings.push(...(await readingRules(op, draft, { old, creating, live, needsCensus, settings })));
  if (live && creating && key !== undefined) {
    findings.push(
      ...(await attempt(
        async () => {
          // Its command may be the first, which makes the control stream.
          if (behaviour.commands) for (const item of await live.deployment.waitingGrants()) log.note(item);
          return occupancy(op, draft, live);
        },
        () => (provider.unchecked = true),
      )),
    );
  }
  findings.push(
    ...unusedWaivers(op, draft, findings, log, old?.values.waive ?? []).map((item) => quoting(["waive"], item)),
  );
  const errors = log.record(findings.filter((item) => !defers?.(item)));
  if (unusable.length === 0 && areLeftToPlan(errors)) {
    for (const item of errors) op.call.log("warning", formatFinding(item, log.subject));
    return { inputs: draft.raw, errors: [], failures: [] };
  }
  const failures = [
    ...unusable.map((item) => formatFinding(item)),
    ...errors.map((item) => formatFinding(item, log.subject)),
  ];
  return { inputs: draft.raw, errors: [...unusable, ...errors], failures: [...new Set(failures)] };
}
