import { useQueries } from "@tanstack/react-query";

import { api, byId, unwrap } from "../../api/client";
import { isActive, jobQuery, POLL_MS } from "../../api/jobs";
import { useProject } from "../../api/project";
import type { Job, Study } from "../../api/types";
import { useAction } from "../../api/useAction";
import { Button, ButtonLink } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { formatTime, plural } from "../../ui/format";
import { CaptionedProgress } from "../../ui/JobStatus";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { leaderboardUrl, useSnapshots, useTakeSnapshot } from "./queries";

export function Rescoring({ study }: { study: Study }) {
  const newer = useSnapshots().data?.results.filter(({ number }) => number > study.snapshot_number);
  const take = useTakeSnapshot();
  const start = useAction({
    mutationFn: async (chosen: number) => {
      const id = chosen || (await take.mutateAsync({})).id;
      if (id === study.snapshot) throw new Error("No film or label has changed since this study.");
      const body = { study: study.id };
      return {
        id,
        jobs: await unwrap(api.POST("/api/snapshots/{id}/rescore", { ...byId(id), body })),
      };
    },
  });
  const started = start.data?.jobs ?? [];
  const polled = useQueries({ queries: started.map(({ id }) => jobQuery(id, 3 * POLL_MS)) });
  const jobs = started.map((job, index) => polled[index]?.data ?? job);
  return (
    <Panel
      title="Score on newer films and labels"
      summary="Puts these detectors on a newer snapshot's leaderboard without training again. They are never scored on a weld that they trained on."
    >
      <Form className="row" onSubmit={(value) => start.mutate(Number(value("snapshot")))}>
        <select name="snapshot" aria-label="Snapshot to score on">
          <option value="">The project as it is now</option>
          {newer?.map(({ id, number, created_at }) => (
            <option key={id} value={id}>
              Snapshot {number} · {formatTime(created_at)}
            </option>
          ))}
        </select>
        <Button type="submit" busy={start.isPending || jobs.some(({ state }) => isActive(state))}>
          Rescore
        </Button>
      </Form>
      <ErrorNotice error={start.error} />
      {start.data && <Outcome snapshotId={start.data.id} jobs={jobs} />}
    </Panel>
  );
}

function Outcome({ snapshotId, jobs }: { snapshotId: number; jobs: Job[] }) {
  const project = useProject();
  const scoredCount = jobs.filter(({ state }) => state === "succeeded").length;
  const count = `${scoredCount} of ${plural(jobs.length, "run")} rescored`;
  if (jobs.some(({ state }) => isActive(state))) {
    return (
      <CaptionedProgress
        label="Rescoring"
        value={scoredCount / jobs.length}
        caption={count}
        aside="This goes on if you leave the page"
      />
    );
  }
  const action = scoredCount > 0 && (
    <ButtonLink to={leaderboardUrl(project.id, snapshotId)}>See the new scores</ButtonLink>
  );
  return (
    <Notice tone={scoredCount === jobs.length ? "good" : "danger"} action={action}>
      {count}. {jobs.find(({ error }) => error)?.error}
    </Notice>
  );
}
