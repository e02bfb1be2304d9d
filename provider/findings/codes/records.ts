import { harming, notice, risk, warning, type CodeTable } from "./entry";

export const recordCodes = {
  "sample/unfilled": risk("None of a projection's `samples` fills one of its fields, vectors, nodes or edges."),
  "what-if/fill-rates": notice(
    "How many of the sampled records fill each column, before and after an edit of a projection that sets `sampleSize`.",
    "info",
  ),
  "what-if/collapse": harming(
    "column",
    risk("After an edit of a projection, records that filled a column no longer would."),
  ),
  "what-if/empty-column": warning("A new column stays empty for producers that are running."),
  "what-if/undecodable": harming(
    "records",
    warning("After a change of `contentType`, records that made rows no longer decode."),
  ),
  "what-if/no-records": notice(
    "An edit of a projection could not be tried on live records, because there are none for it.",
    "info",
  ),
  "census/unavailable": notice(
    "A change could not be checked against a topic's records. With `census: required` this is an error.",
  ),
  "census/off": notice(
    "An edit was not tried on a topic's records, because its projection has `sampleSize: 0`.",
    "info",
  ),
  "binding/removed": warning(
    "A topic loses its binding, so its records no longer become rows. `plan` fails this when a binding moves away from running producers.",
  ),
  "retention/resumed": {
    ...warning(
      "A table that had no binding gets its time to live again, which deletes the rows that have outlived it since.",
    ),
    loses: true,
  },
  "retention/unchecked": warning(
    "The control log could not be read, so a new binding's retention was not compared with its table's last one.",
  ),
} as const satisfies CodeTable;
