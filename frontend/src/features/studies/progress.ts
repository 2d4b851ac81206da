import { isActive } from "../../api/jobs";
import { isStudyActive } from "../../api/studies";
import type { Job, JobState, Run } from "../../api/types";

type Step = Pick<Job, "kind" | "state" | "progress" | "seconds_left">;
export type RunProgress = Pick<Run, "state" | "train_seconds"> & { job: Step };
interface Runs {
  runs: RunProgress[];
}

const TRAINING_KIND = "train";

/** A study with any failed run counts as failed, so that a gap in a comparison is noticed. */
export function studyState({ runs }: Runs): JobState {
  if (runs.every((run) => run.state === "queued")) return "queued";
  if (isStudyActive({ runs })) return "running";
  if (runs.some((run) => run.state === "failed")) return "failed";
  return runs.some((run) => run.state === "cancelled") ? "cancelled" : "succeeded";
}

function trainedShare(run: RunProgress): number {
  if (!isActive(run.state) || run.train_seconds !== null) return 1;
  return run.job.kind === TRAINING_KIND ? run.job.progress : 0;
}

export function studyShare({ runs }: Runs): number {
  return runs.reduce((sum, run) => sum + trainedShare(run), 0) / runs.length;
}

/** Training time left with one run at a time. This machine's pace beats the preset's estimate. */
export function studySecondsLeft({ runs }: Runs, presetSeconds: number | null): number | null {
  const remaining = runs.filter((run) => trainedShare(run) < 1);
  if (remaining.length === 0) return null;
  const liveSeconds = (run: RunProgress) =>
    run.job.kind === TRAINING_KIND ? run.job.seconds_left : null;
  const live = remaining.find((run) => liveSeconds(run) !== null);
  const secondsPerRun =
    runs.findLast((run) => run.train_seconds !== null)?.train_seconds ??
    (live ? liveSeconds(live)! / (1 - trainedShare(live)) : presetSeconds);
  if (secondsPerRun === null) return null;
  return remaining.reduce(
    (sum, run) => sum + (liveSeconds(run) ?? secondsPerRun * (1 - trainedShare(run))),
    0,
  );
}

export const KIND_TITLES: Record<Run["kind"], string> = {
  trained: "Trained here",
  outside: "Outside model",
  library: "Library model",
};

/** Whether its model was not trained by the study: it was uploaded, or is the library's. */
export function isOutside({ kind }: Pick<Run, "kind">): boolean {
  return kind !== "trained";
}
