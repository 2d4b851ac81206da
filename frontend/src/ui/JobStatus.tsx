import { Ban, Check, CircleAlert, Clock, Play } from "lucide-react";

import type { Job, JobState } from "../api/types";
import { Badge } from "./Badge";
import { formatDuration } from "./format";
import { Progress } from "./Progress";

const STATES = {
  queued: { title: "Waiting", tone: "neutral", Icon: Clock },
  running: { title: "Running", tone: "accent", Icon: Play },
  succeeded: { title: "Done", tone: "good", Icon: Check },
  failed: { title: "Failed", tone: "danger", Icon: CircleAlert },
  cancelled: { title: "Cancelled", tone: "neutral", Icon: Ban },
} as const;

export function StateBadge({ state }: { state: JobState }) {
  const { title, tone, Icon } = STATES[state];
  return (
    <Badge tone={tone}>
      <Icon /> {title}
    </Badge>
  );
}

export function describeJob(job: Job): string {
  if (job.cancel_requested) return "Stopping…";
  if (job.unattended) return "No worker is listening. This waits until one is started";
  return job.state === "queued" ? "Waiting for a free worker" : job.message || "Starting";
}

export function describeTimeLeft(seconds: number | null): string {
  return seconds === null ? "" : `about ${formatDuration(seconds)} left`;
}

interface CaptionedProgressProps {
  label: string;
  value: number;
  caption: string;
  aside: string;
}

export function CaptionedProgress({ label, value, caption, aside }: CaptionedProgressProps) {
  return (
    <div className="stack tight">
      <div className="row">
        <span>{caption}</span>
        <span className="muted number push-right">{aside}</span>
      </div>
      <Progress value={value} label={label} />
    </div>
  );
}

/** What a queued or running job is doing, and how far it has come. */
export function JobProgress({ job, label }: { job: Job; label: string }) {
  return (
    <CaptionedProgress
      label={label}
      value={job.progress}
      caption={describeJob(job)}
      aside={describeTimeLeft(job.seconds_left)}
    />
  );
}
