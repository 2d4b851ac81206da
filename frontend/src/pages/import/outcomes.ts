import type { Import, ImportItem } from "../../api/types";
import type { Tone } from "../../ui/Badge";
import { formatCount, plural } from "../../ui/format";

export const POLARITIES: Record<Import["polarity"], { label: string; hint: string }> = {
  auto: { label: "Work it out", hint: "For each film, from its tags and its picture." },
  film: { label: "Film", hint: "Pores are dark, and the bead is brighter than the plate." },
  inverted: { label: "Inverted", hint: "Pores are bright, as many flat panels store them." },
};

export type Outcome = ImportItem["outcome"];

interface OutcomeLook {
  label: string;
  /** In a preview, where it has not happened yet. */
  planned?: string;
  /** After a count above one. */
  many?: string;
  tone: Tone;
  counter: keyof Import["counts"];
}

export const OUTCOMES: Record<Outcome, OutcomeLook> = {
  stored: { label: "Added", planned: "To add", tone: "good", counter: "stored" },
  labelled: { label: "Labelled", planned: "To label", tone: "good", counter: "labelled" },
  adjusted: { label: "Adjusted", planned: "To adjust", tone: "neutral", counter: "adjusted" },
  duplicate: { label: "Already here", tone: "neutral", counter: "duplicate" },
  skipped: { label: "Skipped", tone: "neutral", counter: "skipped" },
  clash: { label: "Clash", many: "Clashes", tone: "warning", counter: "clashes" },
  refused: { label: "Refused", tone: "danger", counter: "refused" },
  problem: { label: "Problem", many: "Problems", tone: "warning", counter: "problems" },
};

export function isPreview({ stage }: Import): boolean {
  return stage === "previewing" || stage === "review";
}

export function nameOutcome(item: Import, outcome: Outcome): string {
  const { label, planned = label } = OUTCOMES[outcome];
  return isPreview(item) ? planned : label;
}

export function describeFaults({ counts: { refused, problems } }: Import): string {
  const sentences = [
    refused > 0 && `${plural(refused, "file")} refused.`,
    problems > 0 && `${plural(problems, "problem")} to look at.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** The outcomes that occurred, with their counts. */
export function tally({ counts }: Import): [Outcome, number][] {
  return (Object.keys(OUTCOMES) as Outcome[])
    .map((outcome): [Outcome, number] => [outcome, counts[OUTCOMES[outcome].counter]])
    .filter(([, count]) => count > 0);
}

export function describeTally(item: Import, outcome: Outcome, count: number): string {
  const words = (count > 1 && OUTCOMES[outcome].many) || nameOutcome(item, outcome);
  return `${formatCount(count)} ${words.toLowerCase()}`;
}
