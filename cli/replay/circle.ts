import { unescape } from "node:querystring";
import { failure, finding, type Finding } from "../../provider/findings";
import { ifForbidden, topicName, type Iggy, type Message } from "../../provider/iggy";
import { sourceKey } from "../../provider/wire";
import { originOf, type CopyIds } from "./copy-ids";
import { ledgerTopic, replayOf } from "./ledger";
import type { Copying } from "./stamps";

/** Refuses to copy a copy back to its record. One that has left the target since, or a new topic of that name, is no bar. */
export async function checkNoneReturns(
  iggy: Iggy,
  { from, to }: Copying,
  reverse: CopyIds,
  messages: readonly Message[],
): Promise<void> {
  // Retention takes the oldest first, so each partition's latest record answers for the rest.
  const origins = messages.flatMap(({ id }) => reverse.read(id) ?? []);
  for (const { partition, offset, millis } of new Map(origins.map((one) => [one.partition, one])).values()) {
    const [found] = (await iggy.poll(to, { partition, from: { offset }, count: 1 }))?.messages ?? [];
    if (found?.offset !== offset || originOf(found).millis !== millis) continue;
    const message = `The ${topicName(from)} holds copies from the ${topicName(to)}, which would then have those records twice.`;
    const remedy = "Name a new topic as the target, or give --since a time after the last of those copies.";
    throw failure("replay/invalid", "", message, remedy);
  }
}

/** A copy of a copy no longer names its record. So a new replay is refused when earlier ones already lead to its target. */
export async function checkNoOtherWay(
  iggy: Iggy,
  progressStream: string,
  { from, to }: Copying,
  warn: (one: Finding) => void,
): Promise<void> {
  const names = (await iggy.topics(progressStream).catch(ifForbidden([]))).map(({ name }) => name);
  if (names.includes(ledgerTopic(progressStream, from, to).topic)) return;
  const told = await Promise.all(names.map((topic) => replayOf(iggy, { stream: progressStream, topic })));
  const replays = told.filter((keys) => keys !== undefined);
  for (const name of names.filter((_, index) => !told[index])) {
    const message = `The progress topic "${name}" does not tell which topics its replay joined, so records that came by it may be copied twice.`;
    warn(
      finding(
        "replay/earlier-unknown",
        "",
        message,
        "Get the right to poll it, or run that replay again with this release.",
      ),
    );
  }
  const feeding = (key: string): Set<string> => {
    const found = new Set([key]);
    for (const one of found) for (const [source, target] of replays) if (target === one) found.add(source);
    return found;
  };
  const reached = feeding(sourceKey(to));
  const shared = [...feeding(sourceKey(from))].find((key) => key !== sourceKey(to) && reached.has(key));
  if (shared === undefined) return;
  const message = `Earlier replays have brought records of "${unescape(shared)}" to the ${topicName(to)} by another way, and it would then have them twice.`;
  const remedy = `Run those replays again, in order, or give --since a time after their last copy. Their topics in "${progressStream}" list them: delete one that no longer applies.`;
  throw failure("replay/invalid", "", message, remedy);
}
