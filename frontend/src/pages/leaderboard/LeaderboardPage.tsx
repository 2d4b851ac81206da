import { useQuery } from "@tanstack/react-query";
import { Trophy } from "lucide-react";
import { useState } from "react";

import { api, byId, unwrap, WHOLE_LIST } from "../../api/client";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Snapshot } from "../../api/types";
import { lineStyle } from "../../charts/lineStyle";
import { ButtonLink } from "../../ui/Button";
import { formatTime, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { SnapshotWarnings } from "../training/SnapshotSplit";
import { PrecisionCurves } from "./PrecisionCurves";
import { type Entry, hasRepeats, type Run, runsIn } from "./ranking";
import { ScoresPanel } from "./ScoresPanel";
import { TestFilms } from "./TestFilms";

const REFRESH_MS = 10_000;
const CURVES_AT_FIRST = 5;

export function LeaderboardPage() {
  const project = useProject();
  const { params, update } = useUrlState();
  const snapshots = useQuery({
    queryKey: [...projectKey(project.id), "snapshots"],
    queryFn: () => {
      const params = { path: { id: project.id }, query: WHOLE_LIST };
      return unwrap(api.GET("/api/projects/{id}/snapshots", { params }));
    },
  });
  const trained = (snapshots.data?.results ?? [])
    .filter((snapshot) => snapshot.run_count > 0)
    .sort((a, b) => b.number - a.number);
  const id = Number(params.get("snapshot")) || trained[0]?.id;
  return (
    <Page
      title="Leaderboard"
      summary="Runs are ranked only against runs on the same snapshot of films and labels."
      actions={
        trained.length > 0 && (
          <select
            aria-label="Snapshot"
            value={id}
            onChange={({ target }) => update({ snapshot: target.value, study: null })}
          >
            {trained.map((snapshot) => (
              <option key={snapshot.id} value={snapshot.id}>
                Snapshot {snapshot.number} · {formatTime(snapshot.created_at)}
              </option>
            ))}
          </select>
        )
      }
    >
      {id ? <Board key={id} id={id} /> : <Loaded query={snapshots}>{() => <NoScores />}</Loaded>}
    </Page>
  );
}

function NoScores() {
  const canTrain = hasRole(useProject(), "reviewer");
  return (
    <Empty
      icon={Trophy}
      title="No scored runs yet"
      action={<ButtonLink to="../training">Go to training</ButtonLink>}
    >
      Each run appears here once it is trained and scored.
      {!canTrain && " A reviewer or owner can start one."}
    </Empty>
  );
}

function Board({ id }: { id: number }) {
  const query = useQuery({
    queryKey: ["snapshots", id, "leaderboard"],
    queryFn: () => unwrap(api.GET("/api/snapshots/{id}/leaderboard", byId(id))),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Loaded query={query}>
      {({ snapshot, rows }) =>
        rows.length > 0 ? <Results snapshot={snapshot} runs={rows.flatMap(runsIn)} /> : <NoScores />
      }
    </Loaded>
  );
}

function Results({ snapshot, runs }: { snapshot: Snapshot; runs: Run[] }) {
  const [drawn, setDrawn] = useState<Partial<Record<number, boolean>>>({});
  // Styles follow age, not rank, so that a run keeps its line as others arrive.
  const idsByAge = runs.map((run) => run.id).sort((a, b) => a - b);
  const entries: Entry[] = runs.map((run, rank) => ({
    run,
    style: lineStyle(idsByAge.indexOf(run.id)),
    isDrawn: drawn[run.id] ?? rank < CURVES_AT_FIRST,
  }));
  const unscoredCount = snapshot.run_count - runs.length;
  return (
    <>
      <Caution snapshot={snapshot} runs={runs} />
      <SnapshotWarnings snapshot={snapshot} />
      <ScoresPanel
        snapshot={snapshot}
        entries={entries}
        onDraw={(id, isDrawn) => setDrawn({ ...drawn, [id]: isDrawn })}
      />
      {unscoredCount > 0 && (
        <Notice action={<ButtonLink to="../training">See the studies</ButtonLink>}>
          Not in the table: {plural(unscoredCount, "run")} still training, failed or cancelled.
        </Notice>
      )}
      <PrecisionCurves snapshot={snapshot} entries={entries.filter((entry) => entry.isDrawn)} />
      <TestFilms snapshot={snapshot} runs={runs} />
    </>
  );
}

function Caution({ snapshot, runs }: { snapshot: Snapshot; runs: Run[] }) {
  const { simulated } = useProject();
  const welds = plural(snapshot.splits.test.welds, "test weld");
  return (
    <Notice>
      {hasRepeats(runs)
        ? `With ${welds}, a gap between recipes may be noise. Distrust any that is no wider than the gap between seeds of one recipe.`
        : `With a single seed and ${welds}, a gap between recipes may be noise. Train with more seeds before you trust the order.`}
      {simulated && " These films are simulated, so the scores say nothing of real welds."}
    </Notice>
  );
}
