import { useQuery } from "@tanstack/react-query";
import { Trophy } from "lucide-react";
import { Link, Navigate, useLocation } from "react-router";

import { api, byId, unwrap } from "../../api/client";
import { isActive, POLL_MS } from "../../api/jobs";
import { useIdParam, useProject } from "../../api/project";
import type { Run, Study } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { formatDuration, formatScore, formatTime } from "../../ui/format";
import { JobProgress, StateBadge } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import { Page, Panel, Table } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { CancelButton } from "./CancelButton";
import { isStudyActive, studyState } from "./progress";
import { leaderboardUrl, type StudyVisit } from "./queries";
import { SnapshotSplit, SnapshotWarnings } from "./SnapshotSplit";
import { StudyProgress } from "./StudyProgress";
import styles from "./Training.module.css";

export function StudyPage() {
  const id = useIdParam("studyId");
  const query = useQuery({
    queryKey: ["studies", id],
    queryFn: () => unwrap(api.GET("/api/studies/{id}", byId(id))),
    refetchInterval: ({ state }) => (state.data && isStudyActive(state.data) ? POLL_MS : false),
  });
  const cancel = () =>
    unwrap(api.POST("/api/studies/{id}/cancel", byId(id))).then(() => query.refetch());
  return <Loaded query={query}>{(study) => <StudyView study={study} onCancel={cancel} />}</Loaded>;
}

function StudyView({ study, onCancel }: { study: Study; onCancel: () => Promise<unknown> }) {
  const project = useProject();
  const visit = useLocation().state as StudyVisit | null;
  const state = studyState(study);
  const leaderboard = leaderboardUrl(project.id, study.snapshot);
  if (state === "succeeded" && visit?.thenLeaderboard) return <Navigate to={leaderboard} replace />;
  return (
    <Page
      title={`Study ${study.id}`}
      summary={`Preset ${study.preset} · snapshot ${study.snapshot_number} · ${formatTime(study.created_at)}`}
      back={{ to: "../training", label: "Training" }}
      actions={
        <>
          {isActive(state) && <CancelButton noun="study" onCancel={onCancel} />}
          {study.runs.some((run) => run.state === "succeeded") && (
            <ButtonLink variant={isActive(state) ? "plain" : "primary"} to={leaderboard}>
              <Trophy /> See the leaderboard
            </ButtonLink>
          )}
        </>
      }
    >
      {study.job.state === "failed" && <Notice tone="danger">{study.job.error}</Notice>}
      <Panel
        title="Runs"
        summary={
          isActive(state) &&
          (visit?.thenLeaderboard
            ? "The leaderboard opens when all are scored. Training goes on if you leave this page."
            : "Training goes on if you leave this page.")
        }
      >
        {isActive(state) && <StudyProgress study={study} />}
        <Table label="Runs" className={styles.runs}>
          <thead>
            <tr>
              <th scope="col">Run</th>
              <th scope="col">State</th>
              <th scope="col">Progress</th>
              <th scope="col" className="number">
                Validation mAP50
              </th>
            </tr>
          </thead>
          <tbody>
            {study.runs.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </tbody>
        </Table>
      </Panel>
      <SnapshotPanel id={study.snapshot} />
    </Page>
  );
}

function RunRow({ run }: { run: Run }) {
  return (
    <tr>
      <th scope="row">
        <Link to={`../runs/${run.id}`}>{run.recipe}</Link>
        <span className="muted"> seed {run.seed}</span>
      </th>
      <td>
        <StateBadge state={run.state} />
      </td>
      <td>
        {run.state === "running" && <JobProgress job={run.job} label={run.recipe} />}
        {run.state === "failed" && run.job.error}
        {run.state === "succeeded" && run.train_seconds !== null && (
          <span className="muted">Trained in {formatDuration(run.train_seconds)}</span>
        )}
      </td>
      <td className="number">{run.scores && formatScore(run.scores.val?.map50)}</td>
    </tr>
  );
}

function SnapshotPanel({ id }: { id: number }) {
  const query = useQuery({
    queryKey: ["snapshots", id],
    queryFn: () => unwrap(api.GET("/api/snapshots/{id}", byId(id))),
  });
  return (
    <Panel title="Films and labels" summary="Frozen for this study. No weld is in two splits.">
      <Loaded query={query}>
        {(snapshot) => (
          <>
            <SnapshotSplit snapshot={snapshot} />
            <SnapshotWarnings snapshot={snapshot} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
