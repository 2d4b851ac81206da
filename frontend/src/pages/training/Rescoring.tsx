import { useEffect, useEffectEvent } from "react";

import { isActive } from "../../api/jobs";
import { hasRole, useProject } from "../../api/project";
import { useSnapshots, useTakeSnapshot } from "../../api/snapshots";
import { cancelRescoring, rescoreStudy, useRescorings } from "../../api/studies";
import type { Schemas, Study } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useRefresh } from "../../api/useRefresh";
import { Button, ButtonLink } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { plural } from "../../ui/format";
import { CaptionedProgress, describeJob } from "../../ui/JobStatus";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Panel } from "../../ui/Page";
import { leaderboardUrl } from "../../features/studies/address";
import { describeSnapshot } from "../../features/studies/merging";

export function Rescoring({ study }: { study: Study }) {
  const canRescore = hasRole(useProject(), "reviewer");
  const newer = useSnapshots().data?.results.filter(({ number }) => number > study.snapshot_number);
  const query = useRescorings();
  const rescorings = query.data?.filter((each) => each.study === study.id) ?? [];
  const isUnderWay = rescorings.some(({ job }) => isActive(job.state));
  const take = useTakeSnapshot();
  const start = useAction({
    mutationFn: async (chosen: number) => {
      const id = chosen || (await take.mutateAsync({ merge_like: study.snapshot })).id;
      if (id === study.snapshot) throw new Error("No film or label has changed since this study.");
      const body = { study: study.id };
      await rescoreStudy(id, body);
    },
    onSettled: () => query.refetch(),
  });
  const cancel = useAction({
    mutationFn: () => cancelRescoring(study.id),
    onSettled: () => query.refetch(),
  });
  // New scores give the page another snapshot to offer.
  const scoredCount = rescorings.reduce((sum, each) => sum + each.scored_count, 0);
  const refreshStudy = useEffectEvent(useRefresh(["studies", study.id]));
  useEffect(() => void (scoredCount > 0 && refreshStudy()), [scoredCount]);

  if (!canRescore && rescorings.length === 0) return null;
  return (
    <Panel
      title="Score on newer films and labels"
      summary="Puts these detectors on a newer snapshot's leaderboard without training again. They are never scored on a weld that they trained on."
    >
      {canRescore && (
        <Form className="row" onSubmit={(value) => start.mutate(Number(value("snapshot")))}>
          <select name="snapshot" aria-label="Snapshot to score on">
            <option value="">The project as it is now</option>
            {newer?.map((snapshot) => (
              <option key={snapshot.id} value={snapshot.id}>
                {describeSnapshot(snapshot)}
              </option>
            ))}
          </select>
          <Button type="submit" busy={start.isPending || isUnderWay}>
            Rescore
          </Button>
          {isUnderWay && (
            <Button busy={cancel.isPending} onClick={() => cancel.mutate()}>
              Stop rescoring
            </Button>
          )}
        </Form>
      )}
      <ErrorNotice error={start.error ?? cancel.error} />
      {rescorings.toReversed().map((each) => (
        <Outcome key={each.snapshot.id} rescoring={each} />
      ))}
    </Panel>
  );
}

function Outcome({ rescoring }: { rescoring: Schemas["RescoringProgress"] }) {
  const project = useProject();
  const { snapshot, run_count, scored_count, progress, job } = rescoring;
  const count = `${scored_count} of ${plural(run_count, "run")} rescored on snapshot ${snapshot.number}`;
  if (isActive(job.state)) {
    return (
      <CaptionedProgress
        label="Rescoring"
        value={progress}
        caption={`${count}. ${describeJob(job)}`}
        aside="This goes on if you leave the page"
      />
    );
  }
  const action = scored_count > 0 && (
    <ButtonLink to={leaderboardUrl(project.id, snapshot.id)}>See the new scores</ButtonLink>
  );
  const isCancelled = job.state === "cancelled";
  const tone = job.state === "failed" ? "danger" : isCancelled ? "info" : "good";
  return (
    <Notice tone={tone} action={action}>
      {count}. {isCancelled ? "It was stopped, and rescoring again does the rest." : job.error}
    </Notice>
  );
}
