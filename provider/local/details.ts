import { parseJson } from "../wire";
import type { Database } from "./database";
import { settingsJson, type TopicSettings } from "./topic-settings";
import { partitionsOf, type Partition, type Stream, type Topic } from "./topology";

const UNITS = Object.entries({ GiB: 2 ** 30, GB: 1e9, MiB: 2 ** 20, MB: 1e6, KiB: 2 ** 10, KB: 1e3 });

/** Iggy takes the largest unit in which three decimals are exact. */
function sizeText(bytes: number): string {
  const [unit, size] = UNITS.find(([, size]) => bytes >= size && (bytes * 1000) % size === 0) ?? ["B", 1];
  return `${bytes / size} ${unit}`;
}

function totals(partitions: readonly Partition[]): { size: string; messages_count: number } {
  return {
    size: sizeText(partitions.reduce((sum, { bytes }) => sum + bytes, 0)),
    messages_count: partitions.reduce((sum, { first_offset, next_offset }) => sum + next_offset - first_offset, 0),
  };
}

export const lastOffset = ({ next_offset }: Partition): number => Math.max(next_offset - 1, 0);

/** libsql is slow to hand over rows, so SQLite gathers them into one JSON text. */
const SUMMARIES = `SELECT json_group_array(json_array(id, created_at, json(name), settings, bytes, messages, count)) AS rows
  FROM (SELECT topics.id, topics.created_at, name, settings, total(bytes) AS bytes,
          total(next_offset - first_offset) AS messages, count(partitions.key) AS count
        FROM topics LEFT JOIN partitions ON topic = topics.key
        WHERE stream = ? GROUP BY topics.id ORDER BY topics.id)`;

type Summary = [
  id: number,
  created: number,
  name: string,
  settings: string,
  bytes: number,
  messages: number,
  count: number,
];

export function topicSummaries(db: Database, stream: number): object[] {
  const { rows } = db.get(SUMMARIES, stream) as { rows: string };
  // Most topics of a stream have the same settings.
  const shown = new Map<string, object>();
  return (JSON.parse(rows) as Summary[]).map(
    ([id, created_at, name, settings, bytes, messages_count, partitions_count]) => {
      if (!shown.has(settings)) shown.set(settings, settingsJson(parseJson(settings) as TopicSettings));
      return { id, created_at, name, size: sizeText(bytes), messages_count, partitions_count, ...shown.get(settings) };
    },
  );
}

export function topicDetails(db: Database, topic: Topic): object {
  const stored = partitionsOf(db, topic);
  const segments = "SELECT count(*) + 1 AS count FROM closed_segments WHERE partition = ?";
  const partitions = stored.map((partition) => ({
    id: partition.id,
    created_at: partition.created_at,
    segments_count: db.get<{ count: number }>(segments, partition.key)?.count,
    current_offset: lastOffset(partition),
    ...totals([partition]),
  }));
  const { id, created_at, name, settings } = topic;
  return {
    id,
    created_at,
    name,
    ...totals(stored),
    partitions_count: stored.length,
    ...settingsJson(settings),
    partitions,
  };
}

export function streamSummary(db: Database, stream: Stream): object {
  const sql =
    "SELECT partitions.* FROM partitions JOIN topics ON topics.key = topic WHERE stream = ? AND next_offset > 0";
  const topics = db.get<{ count: number }>("SELECT count(*) AS count FROM topics WHERE stream = ?", stream.id);
  return { ...stream, ...totals(db.all<Partition>(sql, stream.id)), topics_count: topics?.count, options: {} };
}

export function streamDetails(db: Database, stream: Stream): object {
  return { ...streamSummary(db, stream), topics: topicSummaries(db, stream.id) };
}

export function stats(db: Database): object {
  const count = (table: string): number | undefined =>
    db.get<{ count: number }>(`SELECT count(*) AS count FROM ${table}`)?.count;
  const partitions = db.all<Partition>("SELECT * FROM partitions");
  const { size, messages_count } = totals(partitions);
  return {
    process_id: process.pid,
    messages_size_bytes: size,
    streams_count: count("streams"),
    topics_count: count("topics"),
    partitions_count: partitions.length,
    messages_count,
    iggy_server_version: "pulumi-laserdata local deployment",
  };
}
