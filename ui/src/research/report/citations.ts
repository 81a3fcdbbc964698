import { createContext } from "react";
import type { ExtraProps } from "react-markdown";
import type { RatedClaim } from "../../backend/types/research/RatedClaim";

export interface Citations {
  claims: RatedClaim[];
  /** The numbers that have evidence. */
  known: Set<number>;
}

/** Null while the text streams: nothing has been checked yet. */
export const CitationContext = createContext<Citations | null>(null);

export function numberOf({ node }: ExtraProps, name: string): number | undefined {
  const value = node?.properties[name];
  return typeof value === "number" ? value : undefined;
}
