import { useQuery } from "@tanstack/react-query";
import { Trophy } from "lucide-react";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, useProject } from "../../api/project";
import type { Snapshot } from "../../api/types";
import { ButtonLink } from "../../ui/Button";
import { formatTime } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { isStudyActive } from "../training/progress";
import { studiesQuery, useSnapshots } from "../training/queries";
import { SnapshotWarnings } from "../training/SnapshotSplit";
import { OutsideModelButton } from "./OutsideModel";
import type { Row } from "./ranking";
import { Standings } from "./Standings";
import { TestFilms } from "./TestFilms";

const REFRESH_MS = 10_000;
const CLASSES_THAT_FIT = 3;
const RECENT_STUDIES = 5;

export function LeaderboardPage() {
  const project = useProject();
  const { params, update } = useUrlState();
  const query = useSnapshots();
  const snapshots = query.data?.results ?? [];
  const usual = snapshots.find(({ run_count }) => run_count > 0) ?? snapshots[0];
  const id = Number(params.get("snapshot")) || usual?.id;
  const canUpload = query.data && hasRole(project, "reviewer") && project.read_count > 0;
  return (
    <Page
      title="Leaderboard"
      summary="Only scores on the same snapshot of films and labels are compared."
      width={project.classes.length > CLASSES_THAT_FIT ? "wide" : "normal"}
      actions={
        <>
          {canUpload && <OutsideModelButton snapshot={snapshots.find((each) => each.id === id)} />}
          {snapshots.length > 0 && (
            <select
              aria-label="Snapshot"
              value={id}
              onChange={({ target }) =>
                update({ snapshot: target.value, study: null, pair: null, fold_pair: null })
              }
            >
              {snapshots.map((snapshot) => (
                <option key={snapshot.id} value={snapshot.id}>
                  Snapshot {snapshot.number} · {formatTime(snapshot.created_at)}
                  {snapshot.leaks && " · leaks"}
                  {snapshot.run_count === 0 && " · no runs"}
                </option>
              ))}
            </select>
          )}
        </>
      }
    >
      {id ? <Board key={id} id={id} /> : <Loaded query={query}>{() => <NoScores />}</Loaded>}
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
  const studies = useQuery(studiesQuery(useProject().id, { page_size: RECENT_STUDIES }));
  const underWay = studies.data?.results.find(
    (study) => study.snapshot === id && isStudyActive(study),
  );
  const query = useQuery({
    queryKey: ["snapshots", id, "leaderboard"],
    queryFn: () => unwrap(api.GET("/api/snapshots/{id}/leaderboard", byId(id))),
    refetchInterval: REFRESH_MS,
  });
  return (
    <>
      {underWay && (
        <Notice action={<ButtonLink to={`../studies/${underWay.id}`}>Show progress</ButtonLink>}>
          Study {underWay.id} is under way. Its runs count here as they finish.
        </Notice>
      )}
      <Loaded query={query}>
        {({ snapshot, rows }) =>
          rows.length > 0 ? <Results snapshot={snapshot} rows={rows} /> : <NoScores />
        }
      </Loaded>
    </>
  );
}

function Results({ snapshot, rows }: { snapshot: Snapshot; rows: Row[] }) {
  const plain = rows.filter((row) => row.folds === 0);
  const crossValidated = rows.filter((row) => row.folds > 0);
  const trainedHere = plain.filter((row) => !row.is_outside && row.trained_on === snapshot.number);
  return (
    <>
      <Caution rows={rows} />
      <SnapshotWarnings snapshot={snapshot} />
      {plain.length > 0 && <Standings snapshot={snapshot} rows={plain} />}
      {crossValidated.length > 0 && <Standings snapshot={snapshot} rows={crossValidated} />}
      {trainedHere.length > 0 && <TestFilms snapshot={snapshot} rows={trainedHere} />}
    </>
  );
}

function Caution({ rows }: { rows: Row[] }) {
  const project = useProject();
  const single = rows.find(
    ({ is_outside, scores }) => !is_outside && (scores.held_out ?? scores.test)?.seeds.length === 1,
  );
  if (!single && !project.simulated) return null;
  const action = single && hasRole(project, "reviewer") && (
    <ButtonLink to={`../studies/${single.study}`}>Add seeds to study {single.study}</ButtonLink>
  );
  return (
    <Notice action={action}>
      {single &&
        "With one seed, a row's intervals leave out luck in training, and it gets no verdict. Three seeds will do. "}
      {project.simulated && "These films are simulated, so the scores say nothing of real welds."}
    </Notice>
  );
}
