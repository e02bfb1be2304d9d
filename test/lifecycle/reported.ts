import { buildReport, commandsInOrder, toMarkdown } from "../../provider/report";
import { parseDiagram } from "../support/mermaid";
import type { Row } from "./table";

/** Holds the report of a row's preview to the plan and the commands that the engine is held to. */
export async function expectReport(row: Row, previewJson: string) {
  const report = await buildReport(previewJson);
  const markdown = toMarkdown(report);
  const verdict = markdown.split("\n")[0];
  const codes = report.findings.map(({ code }) => code);
  const errors = report.findings.filter(({ severity }) => severity === "error").map(({ code }) => code);

  expect(markdown).toContain(row.reported);
  expect(commandsInOrder(report.changes).map(({ command }) => command)).toEqual(row.commands ?? []);
  expect(codes).not.toContain("report/partial");
  if (row.fails) {
    expect(errors).toContain(row.fails);
    expect(verdict).toContain("The preview failed");
    return;
  }
  expect(Object.fromEntries(report.changes.map(({ name, action }) => [name, action]))).toEqual(row.changes ?? {});
  expect(errors).toEqual(row.refused ? [row.refused] : []);
  if (row.says) expect(codes).toContain(row.says);
  const safe = row.changes ? "No stored messages or rows are deleted" : "No changes";
  expect(verdict).toContain(row.refused ? "Up will fail" : row.loses ? "can delete data" : safe);
  if (row.changes) expect(await parseDiagram(markdown)).toMatch(/^flowchart/);
}
