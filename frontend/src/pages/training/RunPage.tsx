import { useQuery } from "@tanstack/react-query";
import { Download, Trophy } from "lucide-react";

import { api, byId, unwrap } from "../../api/client";
import { isActive, POLL_MS } from "../../api/jobs";
import { useIdParam } from "../../api/project";
import type { RunDetail } from "../../api/types";
import { Chart, ChartGrid } from "../../charts/Chart";
import { lineStyle } from "../../charts/lineStyle";
import { buttonClass, ButtonLink } from "../../ui/Button";
import { formatDuration } from "../../ui/format";
import { JobProgress, StateBadge } from "../../ui/JobStatus";
import { Notice } from "../../ui/Notice";
import { Page, Panel } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { CancelButton } from "./CancelButton";
import { JobLog } from "./JobLog";
import { leaderboardUrl } from "./queries";
import styles from "./Training.module.css";

export function RunPage() {
  const id = useIdParam("runId");
  const query = useQuery({
    queryKey: ["runs", id],
    queryFn: () => unwrap(api.GET("/api/runs/{id}", byId(id))),
    refetchInterval: ({ state }) => isActive(state.data?.state) && POLL_MS,
  });
  const cancel = () =>
    unwrap(api.POST("/api/runs/{id}/cancel", byId(id))).then(() => query.refetch());
  return <Loaded query={query}>{(run) => <RunView run={run} onCancel={cancel} />}</Loaded>;
}

function RunView({ run, onCancel }: { run: RunDetail; onCancel: () => Promise<unknown> }) {
  const loggedJob = run.state === "failed" ? run.job : run.training_job;
  return (
    <Page
      title={`${run.recipe}, seed ${run.seed}`}
      summary={
        <span className="row">
          <StateBadge state={run.state} />
          Run {run.id} · preset {run.preset}
          {run.train_seconds !== null && ` · trained in ${formatDuration(run.train_seconds)}`}
        </span>
      }
      back={{ to: `../studies/${run.study}`, label: `Study ${run.study}` }}
      actions={
        <>
          {isActive(run.state) && <CancelButton noun="run" onCancel={onCancel} />}
          {run.has_weights && (
            <a href={`/api/runs/${run.id}/weights`} download className={buttonClass()}>
              <Download /> Download weights
            </a>
          )}
          {run.scores && (
            <ButtonLink to={leaderboardUrl(run.project, run.snapshot)}>
              <Trophy /> See the leaderboard
            </ButtonLink>
          )}
        </>
      }
    >
      {isActive(run.state) && <JobProgress job={run.job} label="This run" />}
      {run.state === "failed" && <Notice tone="danger">{run.job.error}</Notice>}
      <Panel title="Learning">
        <Curves run={run} />
      </Panel>
      <Panel title="Log">
        <JobLog job={loggedJob} />
      </Panel>
      <div className={styles.columns}>
        <Facts title="Settings" facts={run.settings} />
        {run.recipe !== "raw" && <Facts title="Recipe" facts={run.recipe_parameters} />}
        <Facts title="Versions" facts={run.versions} />
      </div>
    </Page>
  );
}

function Curves({ run: { epochs, state } }: { run: RunDetail }) {
  if (epochs.length === 0) {
    const text = isActive(state)
      ? "Curves appear after the first epoch."
      : "No epoch was finished.";
    return <p className="muted">{text}</p>;
  }
  const axis = { scale: "epochs", xLabel: "Epoch", x: epochs.map(({ epoch }) => epoch) } as const;
  const training = { label: "Training", style: lineStyle(0) };
  const validation = { label: "Validation", style: lineStyle(1) };
  return (
    <ChartGrid>
      <Chart
        {...axis}
        title="Loss"
        yLabel="Loss"
        lines={[
          { ...training, values: epochs.map((epoch) => epoch.train_loss) },
          { ...validation, values: epochs.map((epoch) => epoch.val_loss) },
        ]}
      />
      <Chart
        {...axis}
        title="mAP50"
        note="Picks the checkpoint. Final scores are on the leaderboard."
        yLabel="mAP50"
        lines={[{ ...validation, values: epochs.map((epoch) => epoch.val_map50) }]}
      />
    </ChartGrid>
  );
}

function Facts({ title, facts }: { title: string; facts: object }) {
  const entries = Object.entries(facts);
  if (entries.length === 0) return null;
  return (
    <Panel title={title}>
      <dl className={styles.facts}>
        {entries.map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name.replaceAll("_", " ")}</dt>
            <dd>{[value].flat().join(", ")}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
