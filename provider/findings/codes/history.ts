import { notice, refusal, type CodeTable } from "./entry";

export const historyCodes = {
  "dump/invalid": refusal("A request to read a topic's log is incomplete or contradicts itself."),
  "dump/not-found": refusal("The topic or partition to read does not exist."),
  "dump/rewritten": refusal("The topic was purged or made again while its log was being read."),
  "history/bad-time": refusal("A time cannot be read, or can be read in more than one way."),
  "history/gap": notice("Retention has removed commands, so what later ones changed cannot be known."),
  "query/failed": refusal("A query of a table ended without rows, or asked for what LaserData cannot do."),
  "query/no-table": refusal("LaserData has no table of that name."),
  "replay/bad-progress": refusal("The topic that keeps a replay's progress is gone, or holds other records."),
  "replay/earlier-unknown": notice("An earlier replay's progress topic does not tell which topics it joined."),
  "replay/expired": notice("Retention removed records from the source before they were copied."),
  "replay/interrupted": notice("The server does not answer, and a replay that follows waits for it."),
  "replay/invalid": refusal(
    "A replay's target is its source or the control topic, or its copies would be doubles, or lose a row or a column.",
  ),
  "replay/no-rows": notice("The target has no binding, or its binding does not admit what the copies stamp."),
  "replay/order": notice("Copies arrive after newer ones, or the two topics have different partition counts."),
  "replay/resumed": notice("A replay goes on from the time that its first run was given."),
  "replay/target-small": notice(
    "A replay has copied more than its target keeps, so the oldest copies leave the target.",
  ),
  "replay/rewritten": notice("The source or the target was purged, made again or cut short since the last copy."),
} as const satisfies CodeTable;
