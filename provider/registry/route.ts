import type { Command } from "../wire";
import type { Allocation, Reader, SchemaDraft } from "./types";

/** The part of a `Reader` that the control plane answers. */
export type Declarations = Omit<Reader, "stream" | "topic">;

export interface Patience {
  readonly signal?: AbortSignal;
  readonly timeoutMs: number;
}

/** How commands reach one kind of deployment, and where their effects are read. */
export interface Route {
  readonly shared: Declarations;
  readonly fresh: Declarations;
  apply(command: Command, through: readonly string[], patience: Patience): Promise<void>;
  allocate(draft: SchemaDraft, patience: Patience): Promise<Allocation>;
}
