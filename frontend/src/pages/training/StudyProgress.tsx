import { isActive } from "../../api/jobs";
import type { Study } from "../../api/types";
import { plural } from "../../ui/format";
import { CaptionedProgress, describeTimeLeft, JobProgress } from "../../ui/JobStatus";
import { studySecondsLeft, studyShare } from "./progress";
import { usePresets } from "./queries";

export function StudyProgress({ study }: { study: Study }) {
  const preset = usePresets().data?.find(({ name }) => name === study.preset);
  if (study.job && isActive(study.job.state)) {
    return <JobProgress job={study.job} label="Preparing the pictures" />;
  }
  const endedCount = study.runs.filter((run) => !isActive(run.state)).length;
  return (
    <CaptionedProgress
      label="Training"
      value={studyShare(study)}
      caption={`${endedCount} of ${plural(study.runs.length, "run")} finished`}
      aside={describeTimeLeft(studySecondsLeft(study, preset?.estimated_seconds ?? null))}
    />
  );
}
