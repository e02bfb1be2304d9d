import { failure, LaserDataError } from "../../findings";
import { birthNow, birthOf, exactBirth } from "../../iggy/birth";
import type { TopicDetails } from "../../iggy/types";
import { Unconfirmed } from "../../registry/unconfirmed";
import type { Reader } from "../../registry/types";
import { sourceKey, type Source } from "../../wire";
import { alreadyLive } from "../../lifecycle/adoption";
import type { Behaviour, Live, Result, Sent } from "../../lifecycle/behaviour";
import { guarded, refreshed } from "../stream/deletion";
import { badIggyName, sourceOfId } from "../../lifecycle/names";
import { unlessForbidden } from "../../lifecycle/rights";
import { found } from "../../lifecycle/rules";
import { objectKey } from "../../lifecycle/ownership";
import type { Props } from "../../lifecycle/types";
import { holdersBeforeCreates, reportInherited, revoking } from "../user/holders";
import { importing } from "./import";
import { wording } from "./report";
import { definition, topicInputs, type TopicInputs } from "./inputs";
import { deletionLoss } from "./losses";
import { effectiveOptions, liveOptions, takesOptions, tidyOptions } from "./options";
import { notAsSent, unmetSettings } from "./read-back";
import { plannedSegment, SENT, sourceOf, topicRules, updateFindings } from "./rules";
import { capOf, capText, expiryOf, expiryText, segmentOf, settingsOf } from "./settings";

const RENAMED = "producers and bindings know a topic by its stream and name";

const result = (source: Source, details: TopicDetails): Result => ({
  id: sourceKey(source),
  outputs: { topicId: details.id },
  memory: { created: birthOf(details) },
});

/** A live topic as a program would declare it, defaults left out. */
export function topicInputsOf(stream: string, details: TopicDetails, declared: Partial<TopicInputs> = {}): Props {
  const { durable, options } = tidyOptions(liveOptions(details, declared));
  const asked = capOf(declared.maxSize);
  const raised =
    declared.fitSegments && asked !== undefined && details.maxBytes === Math.max(asked, segmentOf(details));
  const cap = raised ? asked : details.maxBytes;
  return {
    stream,
    name: details.name,
    partitions: details.partitions === 1 ? undefined : details.partitions,
    messageExpiry: details.expiryMicros && expiryText(details.expiryMicros),
    maxSize: cap && capText(cap),
    compression: details.compression === "none" ? undefined : details.compression,
    durable: durable || undefined,
    options: Object.keys(options).length > 0 ? options : undefined,
  };
}

async function make(inputs: TopicInputs, live: Live): Promise<Sent> {
  const { deployment, info, read, run } = live;
  const source = sourceOf(inputs);
  const absent = (reader: Reader): Promise<boolean | undefined> =>
    unlessForbidden(reader.stream(source.stream).then((stream) => !stream));
  const missing = await run.waitUntilClear(
    async () => ((await absent(deployment.shared)) && (await absent(read)) ? [source.stream] : []),
    (name) => objectKey("Stream", name),
    deployment.settings.timeoutMs,
  );
  if (missing.length > 0) {
    throw failure(
      "resource/not-found",
      "stream",
      `The stream "${source.stream}" does not exist.`,
      "Declare it as a Stream, and pass that resource or its name output.",
    );
  }
  const segment = plannedSegment(inputs, info.server);
  const options = { ...effectiveOptions(inputs), ...(inputs.fitSegments && { segment_size: String(segment) }) };
  const settings = {
    ...settingsOf(inputs, segment),
    partitions: inputs.partitions,
    options: takesOptions(info.server) ? options : {},
  };
  const holders = await holdersBeforeCreates(live);
  // A create and an update both come here from a fresh read that found no topic.
  const made = await (await deployment.iggy()).createTopic(source, settings, true);
  deployment.touched(source.stream, source.topic);
  if (made === "exists") throw new LaserDataError([alreadyLive(sourceKey(source), "act")]);
  await reportInherited(holders, source, made.id, live);
  const unmet = unmetSettings(made, settings);
  // The topic exists, so it must reach state even when it is not as declared.
  const applied = (): Promise<void> => Promise.reject(new Unconfirmed([notAsSent("create", unmet)]));
  return { ...result(source, made), ...(unmet.length > 0 && { applied }) };
}

export const topic: Behaviour<TopicInputs> = {
  definition,
  wording,
  importing,
  inputs: topicInputs,
  sent: SENT,
  replaceOn: { name: RENAMED, stream: RENAMED },
  whenRemade: "It will be empty: its messages are gone.",
  rules: topicRules,

  id: ({ stream, name }) =>
    stream === undefined || name === undefined ? undefined : sourceKey({ stream, topic: name }),
  place: ({ created }) => exactBirth(created),
  refersTo: ({ stream }) => (stream === undefined ? [] : [["Stream", stream]]),
  canonical: (inputs) => ({
    ...inputs,
    ...tidyOptions(effectiveOptions(inputs)),
    messageExpiry: expiryText(expiryOf(inputs.messageExpiry)),
    maxSize: capText(capOf(inputs.maxSize)),
  }),

  async observe(id, known, live) {
    const source = sourceOfId(id);
    live.raise(found([badIggyName("stream", source.stream), badIggyName("name", source.topic)]));
    const details = await live.read.topic(source);
    if (!details) return undefined;
    return {
      ...result(source, details),
      inputs: topicInputsOf(source.stream, details, known?.draft.values),
      memory: refreshed(details, known?.memory, live),
    };
  },

  create: make,

  async update({ memory }, inputs, live) {
    const source = sourceOf(inputs);
    const details = await live.read.topic(source);
    if (!details) return make(inputs, live);
    live.raise(await updateFindings(details, inputs, live));
    const iggy = await live.deployment.iggy();
    const next = settingsOf(inputs, segmentOf(details));
    const differs = (["compression", "expiryMicros", "maxBytes"] as const).some((key) => next[key] !== details[key]);
    try {
      if (differs) await iggy.updateTopic(source, { ...next, replicationFactor: details.replicationFactor });
      if (inputs.partitions !== details.partitions) await iggy.setPartitions(source, inputs.partitions);
    } finally {
      live.deployment.touched(source.stream, source.topic);
    }
    if (differs || inputs.partitions !== details.partitions) {
      const after = await live.read.topic(source);
      const unmet = unmetSettings(after, { ...next, partitions: inputs.partitions, options: {} });
      if (unmet.length > 0) throw new LaserDataError([notAsSent("update", unmet)]);
    }
    return { ...result(source, details), memory: { created: memory.created ?? birthOf(details) } };
  },

  async surroundings({ id, draft, memory }, live) {
    const details = await live.read.topic(sourceOfId(id));
    if (!details) return undefined;
    const created = birthNow(details, memory.created);
    return { created, holders: [], loss: draft.values.allowDeletion ? "" : await deletionLoss(sourceOfId(id), live) };
  },

  spared: (old, circumstances) => guarded(old, { loss: " Its messages would be lost.", ...circumstances }),

  async delete(old, live, { created }) {
    const source = sourceOfId(old.id);
    const iggy = await live.deployment.iggy();
    await revoking(source, live, () => iggy.deleteTopic(source, created, () => live.read.topic(source)));
    live.deployment.touched(source.stream, source.topic);
  },
};
