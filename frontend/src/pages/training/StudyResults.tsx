import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import type { Study } from "../../api/types";
import { Panel } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { AboutIntervals, FoldedComparison } from "../../features/leaderboard/Comparison";
import { ScoresTable } from "../../features/leaderboard/ScoresTable";
import { MergedClasses } from "../../features/studies/SnapshotSplit";

export function StudyResults({ study, snapshotId }: { study: Study; snapshotId: number }) {
  const scoredCount = study.runs.filter((run) => run.scores).length;
  const params = { path: { id: snapshotId }, query: { study: study.id } };
  const onSnapshot = { path: { id: study.id }, query: { snapshot: snapshotId } };
  const results = useQuery({
    queryKey: ["studies", study.id, "results", snapshotId, scoredCount],
    queryFn: () =>
      Promise.all([
        unwrap(api.GET("/api/snapshots/{id}/leaderboard", { params })),
        unwrap(api.GET("/api/studies/{id}/differences", { params: onSnapshot })),
      ]),
    placeholderData: keepPreviousData,
  });
  const films = study.folds > 0 ? "held_out" : "test";
  return (
    <Panel
      title="Results"
      summary={`AP50 on ${study.folds > 0 ? "every weld" : "the test films"}: means over the seeds scored so far, with 95% intervals.`}
    >
      <Loaded query={results}>
        {([{ snapshot, rows }, differences]) => (
          <>
            <MergedClasses snapshot={snapshot} />
            <ScoresTable
              label="Results"
              snapshot={snapshot}
              rows={rows}
              films={films}
              metric="50"
            />
            {differences.map((difference) => {
              const [first, second] = [difference.name, difference.against_name].map((name) =>
                rows.find((row) => row.name === name),
              );
              return (
                first &&
                second && (
                  <FoldedComparison
                    key={first.key + second.key}
                    snapshot={snapshot}
                    pair={[first, second]}
                    difference={difference}
                  />
                )
              );
            })}
            {differences[0] && <AboutIntervals difference={differences[0]} />}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
