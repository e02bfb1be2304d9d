export type Severity = "error" | "warning" | "info";

/** What the catalogue knows about one code. */
export interface CatalogueEntry {
  readonly severity: Severity;
  /** Whether `waive` can accept it. Input that cannot be sent, or that the deployment would reject, cannot be waived. */
  readonly waivable: boolean;
  /** One or two sentences for the findings page, with no value in them. */
  readonly summary: string;
}

export type CodeTable = Readonly<Record<`${string}/${string}`, CatalogueEntry>>;
