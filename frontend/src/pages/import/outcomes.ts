import type { Import, ImportItem } from "../../api/types";
import type { Tone } from "../../ui/Badge";
import { formatCount } from "../../ui/format";

export const POLARITIES: Record<Import["polarity"], { label: string; hint: string }> = {
  auto: { label: "Work it out", hint: "For each film, from its tags and its picture." },
  film: { label: "Film", hint: "Pores are dark, and the bead is brighter than the plate." },
  inverted: { label: "Inverted", hint: "Pores are bright, as many flat panels store them." },
};

export type Outcome = ImportItem["outcome"];

interface OutcomeLook {
  label: string;
  tone: Tone;
  counter: keyof Import["counts"];
}

export const OUTCOMES: Record<Outcome, OutcomeLook> = {
  stored: { label: "Added", tone: "good", counter: "stored" },
  labelled: { label: "Labelled", tone: "good", counter: "labelled" },
  duplicate: { label: "Already here", tone: "neutral", counter: "duplicate" },
  skipped: { label: "Skipped", tone: "neutral", counter: "skipped" },
  refused: { label: "Refused", tone: "danger", counter: "refused" },
  problem: { label: "Problem", tone: "warning", counter: "problems" },
};

/** The outcomes that occurred, with their counts. */
export function tally({ counts }: Import): [Outcome, number][] {
  return (Object.keys(OUTCOMES) as Outcome[])
    .map((outcome): [Outcome, number] => [outcome, counts[OUTCOMES[outcome].counter]])
    .filter(([, count]) => count > 0);
}

export function describeTally(outcome: Outcome, count: number): string {
  const words = outcome === "problem" && count > 1 ? "problems" : OUTCOMES[outcome].label;
  return `${formatCount(count)} ${words.toLowerCase()}`;
}
