import type { Schemas } from "../../api/types";

export type Grid = Schemas["Grid"];
export type Cell = Grid["cells"][number];
export type Explanation = Schemas["Explanation"];
export type Candidate = Explanation["candidates"][number];

export const REGULARISERS: [Cell["regulariser"], string][] = [
  ["penalty", "Weight penalty"],
  ["bayesian", "Bayesian"],
  ["early_stopping", "Early stopping"],
];

/** The network has an output for each class, and then this one. */
export function outputNames(classNames: string[]): string[] {
  return [...classNames, "no defect"];
}

/** A cell's correlation for one output or, past the last, their mean. */
export function correlationOf(cell: Cell, output: number): number | null {
  return output < cell.correlations.length ? (cell.correlations[output] ?? null) : cell.mean;
}

/** A candidate's highest output for any class of defect. */
export function scoreOf({ outputs }: Candidate): number {
  return Math.max(...outputs.slice(0, -1), 0);
}
