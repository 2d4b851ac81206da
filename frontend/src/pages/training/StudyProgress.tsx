import { isActive } from "../../api/jobs";
import type { Study } from "../../api/types";
import { plural } from "../../ui/format";
import { CaptionedProgress, describeJob, describeTimeLeft, JobProgress } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import {
  isOutside,
  studySecondsLeft,
  studyShare,
  studyState,
} from "../../features/studies/progress";

export function StudyProgress({ study }: { study: Study }) {
  const trainingSeconds = studySecondsLeft(study, study.estimated_seconds);
  if (isOutside(study)) return <JobProgress job={study.runs[0]!.job} label="Scoring" />;
  if (isActive(study.job.state)) {
    return (
      <CaptionedProgress
        label="Preprocessing"
        value={study.job.progress}
        caption={describeJob(study.job)}
        aside={describeTimeLeft(trainingSeconds && trainingSeconds + (study.job.seconds_left ?? 0))}
      />
    );
  }
  const unattended = study.runs.find((run) => run.job.unattended);
  if (unattended) return <Notice tone="warning">{describeJob(unattended.job)}.</Notice>;
  // Behind another study there is no telling how long the wait will be.
  if (studyState(study) === "queued")
    return <p>Waiting for a free worker. Training starts when earlier studies end.</p>;
  const endedCount = study.runs.filter((run) => !isActive(run.state)).length;
  return (
    <CaptionedProgress
      label="Training"
      value={studyShare(study)}
      caption={`${endedCount} of ${plural(study.runs.length, "run")} finished`}
      aside={describeTimeLeft(trainingSeconds)}
    />
  );
}
