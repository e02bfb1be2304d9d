import { finding, LaserDataError, type Finding } from "../findings";
import {
  cancelled,
  ifForbidden,
  OutcomeUnknown,
  partitionCount,
  topicName,
  type Iggy,
  type OutgoingMessage,
} from "../iggy";
import { CONTROL_VERSION, controlCodec, formatDuration, formatSize, type Command, type Source } from "../wire";
import { batching } from "./sharing";
import { Unconfirmed } from "./unconfirmed";

/** The options without which Iggy loses acknowledged messages in a crash. */
export const DURABLE_OPTIONS = { enforce_fsync: "true", messages_required_to_save: "1" } as const;

/** In base64 and with each message's id, this fits one request, so a batch is stored whole or not at all. */
const BATCH_PAYLOAD_BYTES = 1_400_000;
const MESSAGE_OVERHEAD_BYTES = 60;

export type Append = (command: Command, id: bigint, signal: AbortSignal | undefined) => Promise<void>;

/** Iggy 0.7 and 0.8 take no topic options, and keep what they have acknowledged in memory until they are asked for this. */
async function flush(iggy: Iggy, control: Source): Promise<void> {
  try {
    // The server chooses the partition, and does not say which.
    const partitions = await partitionCount(iggy, control).catch(ifForbidden(1));
    for (let partition = 0; partition < partitions; partition++) await iggy.flush(control, partition);
  } catch (error) {
    if (!(error instanceof LaserDataError)) throw error;
    const message = "The command was sent, and Iggy did not confirm that it is on disk, so a crash can lose it.";
    throw new Unconfirmed([
      finding("command/not-applied", "", message, "Run `pulumi up --refresh`."),
      ...error.findings,
    ]);
  }
}

/** Appends commands in the order of the calls; those that come during one append share the next. */
export function appender(iggy: Iggy, control: Source): Append {
  const append = batching(
    async (items: (OutgoingMessage & { signal?: AbortSignal })[]) => {
      const wanted = items.filter(({ signal }) => !signal?.aborted);
      // The wait for a pending append is long, so it ends when all who share it are cancelled.
      const signal = wanted.every((item) => item.signal === wanted[0]?.signal) ? wanted[0]?.signal : undefined;
      const buffers = (await iggy.server()).generation === "0.8";
      try {
        await iggy.send(control, { kind: "key", key: "control" }, wanted, { signal });
      } catch (error) {
        if (buffers && error instanceof OutcomeUnknown) await flush(iggy, control);
        throw error;
      }
      if (buffers) await flush(iggy, control);
      return new Set(wanted.map(({ id }) => id));
    },
    ({ payload }) => (payload.length + MESSAGE_OVERHEAD_BYTES) / BATCH_PAYLOAD_BYTES,
  );
  return async (command, id, signal) => {
    const { encode } = await controlCodec();
    const payload = encode({ v: CONTROL_VERSION, timestamp_micros: Date.now() * 1000, command });
    if (!(await append({ id, payload, signal })).has(id)) throw cancelled();
  };
}

export async function createControlTopic(iggy: Iggy, control: Source): Promise<void> {
  await iggy.createStream(control.stream);
  const settings = { compression: "none", expiryMicros: undefined, maxBytes: undefined };
  await iggy.createTopic(control, { ...settings, partitions: 1, options: DURABLE_OPTIONS });
}

/** Iggy reuses the ids of streams, and a grant outlives its stream. So one can pass to a control stream that is yet to be made. */
export async function waitingGrants(iggy: Iggy, control: Source): Promise<Finding[]> {
  const users = await iggy.users.all();
  const streams = users.some(({ permissions }) => permissions.streams.length > 0) ? await iggy.streams() : [];
  if (streams.some(({ name }) => name === control.stream)) return [];
  const taken = new Set(streams.map(({ id }) => id));
  return users
    .filter(({ permissions }) => permissions.streams.some(({ id }) => !taken.has(id)))
    .map(({ username }) => {
      const message = `"${username}" holds a grant on a stream that does not exist. The control stream "${control.stream}", which the first schema, projection or binding makes, can get that id and the grant with it.`;
      return finding("grant/inherited", "", message, "Take the grant away first: `pulumi-laserdata access` lists it.");
    });
}

/** How an existing control topic can lose commands. */
export async function controlTopicRisks(iggy: Iggy, control: Source): Promise<Finding[]> {
  const topic = await iggy.topic(control).catch(ifForbidden(undefined));
  if (!topic) return [];
  const name = `The control ${topicName(control)}`;
  const risks: Finding[] = [];
  // Iggy 0.7 and 0.8 report no options, and there each append is flushed.
  const lacking = Object.entries(DURABLE_OPTIONS).filter(
    ([key, value]) => (topic.options[key]?.value ?? value) !== value,
  );
  if (Object.keys(topic.options).length === 0 && (await iggy.server()).generation !== "0.8") {
    const message = `${name} has no options, as on Iggy 0.9.0-edge.2 and edge.3, so a crash can lose commands that were acknowledged.`;
    const remedy = "Set messages_required_to_save = 1 and enforce_fsync = true in the server's own configuration.";
    risks.push(finding("control/not-durable", "", message, remedy));
  } else if (lacking.length > 0) {
    const options = lacking.map(([key, value]) => `${key}=${value}`).join(" and ");
    const message = `${name} lacks ${options}, so a crash can lose commands that were acknowledged.`;
    const remedy = "The options can only be set on a new topic; until then, run `pulumi up --refresh` after a crash.";
    risks.push(finding("control/not-durable", "", message, remedy));
  }
  const limits = [
    ...(topic.expiryMicros === undefined ? [] : [`an expiry of ${formatDuration(topic.expiryMicros)}`]),
    ...(topic.maxBytes === undefined ? [] : [`a size cap of ${formatSize(topic.maxBytes)}`]),
  ];
  if (limits.length > 0) {
    const message = `${name} has ${limits.join(" and ")}, so old commands will be deleted.`;
    risks.push(finding("control/expires", "", message, "Clear the topic's expiry and size cap."));
  }
  return risks;
}
