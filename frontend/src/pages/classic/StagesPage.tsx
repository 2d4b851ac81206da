import { useQuery } from "@tanstack/react-query";
import { Navigate, useNavigate, useParams } from "react-router";

import { useIdParam } from "../../api/project";
import { candidatesQuery, runQuery } from "../../api/runs";
import { allSnapshotFilmsQuery } from "../../api/snapshots";
import type { RunDetail, Schemas } from "../../api/types";
import { LoadedInProject } from "../../ui/LoadedInProject";
import { Loaded, Loading } from "../../ui/States";
import { filmQuery } from "../../api/films";
import type { FilmSteps } from "../../viewer/controls/useFilmSteps";
import { StagesRoom } from "./StagesRoom";

type Entry = Schemas["SnapshotFilm"];

export function StagesPage() {
  const query = useQuery(runQuery(useIdParam("runId")));
  return <LoadedInProject query={query}>{(run) => <InSnapshot run={run} />}</LoadedInProject>;
}

function InSnapshot({ run }: { run: RunDetail }) {
  const { filmId } = useParams();
  const navigate = useNavigate();
  const query = useQuery(allSnapshotFilmsQuery(run.snapshot));
  const addressOf = ({ film_id }: Entry) =>
    `/projects/${run.project}/runs/${run.id}/films/${film_id}`;

  const stepsAmong = (entries: Entry[]): FilmSteps => {
    const at = entries.findIndex(({ film_id }) => film_id === Number(filmId));
    const stepTo = (entry?: Entry) => {
      // The stage stays, and the place on the film doesn't.
      const stage = () => new URLSearchParams(location.search).get("stage") ?? "film";
      return entry && (() => void navigate(`${addressOf(entry)}?stage=${stage()}`));
    };
    return {
      position: at < 0 ? "" : `${at + 1} of ${entries.length}`,
      nextId: entries[at + 1]?.film_id ?? null,
      previous: stepTo(entries[at - 1]),
      next: stepTo(entries[at + 1]),
    };
  };
  return (
    <Loaded query={query}>
      {(results) =>
        filmId ? (
          <Explained key={filmId} run={run} steps={stepsAmong(results)} />
        ) : (
          <Navigate replace to={addressOf(results.find((e) => e.split === "val") ?? results[0]!)} />
        )
      }
    </Loaded>
  );
}

function Explained({ run, steps }: { run: RunDetail; steps: FilmSteps }) {
  const id = useIdParam("filmId");
  const film = useQuery(filmQuery(id, run.snapshot));
  const explanation = useQuery(candidatesQuery(id, { run: run.id }));
  if (explanation.isPending) return <Loading label="Finding the candidates…" />;
  return (
    <Loaded query={film}>
      {(film) => (
        <Loaded query={explanation}>
          {(explanation) => <StagesRoom {...{ run, film, explanation, steps }} />}
        </Loaded>
      )}
    </Loaded>
  );
}
