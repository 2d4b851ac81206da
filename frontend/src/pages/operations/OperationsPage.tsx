import { useQuery } from "@tanstack/react-query";

import { ApiError } from "../../api/client";
import { POLL_MS } from "../../api/jobs";
import { activityQuery, healthQuery } from "../../api/operations";
import type { Health } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { DiskPanel } from "./DiskPanel";
import { QueuesPanel, RunningPanel, WorkersPanel } from "./WorkPanels";

const REFRESH_MS = 3 * POLL_MS;

export function OperationsPage() {
  const activity = useQuery({ ...activityQuery(), refetchInterval: REFRESH_MS });
  return (
    <Page title="Operations" back={{ to: "/", label: "Projects" }}>
      <Loaded query={activity}>
        {({ queues, workers, running }) => (
          <>
            <HealthNotices />
            <QueuesPanel queues={queues} />
            {running.length > 0 && <RunningPanel jobs={running} />}
            {workers.length > 0 && <WorkersPanel workers={workers} />}
            <DiskPanel />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function HealthNotices() {
  const { data, error } = useQuery({
    ...healthQuery(),
    refetchInterval: REFRESH_MS,
    retry: false,
  });
  if (error) {
    const lacksDatabase = error instanceof ApiError && error.status === 503;
    return (
      <Notice tone="danger">
        {lacksDatabase ? "The database is out of reach." : error.message} Edits wait in each
        labeller's browser meanwhile. The figures below are the last that came.
      </Notice>
    );
  }
  return data && <Findings health={data} />;
}

function Findings({ health }: { health: Health }) {
  if (health.status === "ok") return <Notice tone="good">Everything is working.</Notice>;
  const unattended = (["short", "training"] as const).filter((queue) => !health[`${queue}_worker`]);
  return (
    <>
      {unattended.length > 0 && (
        <Notice tone="danger">
          No worker is listening for {unattended.join(" or ")} jobs, so they wait. Start one with{" "}
          <code>weldweb worker --queues {unattended.join(",")}</code>
        </Notice>
      )}
      {!health.broker && (
        <Notice tone="danger">
          The broker is out of reach. New jobs are kept, and start when it is back.
        </Notice>
      )}
      {!health.disk && (
        <Notice tone="danger">
          The disk is nearly full. The last of it is kept for labels, so uploads and jobs may fail.
        </Notice>
      )}
    </>
  );
}
