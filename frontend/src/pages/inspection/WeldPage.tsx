import { useQuery } from "@tanstack/react-query";
import { PenLine } from "lucide-react";
import { Link } from "react-router";

import { inspectedWeldQuery } from "../../api/inspections";
import { isActive, POLL_MS } from "../../api/jobs";
import { hasRole, useIdParam, useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { plural } from "../../ui/format";
import { describeJob } from "../../ui/JobStatus";
import { LoadedInProject } from "../../ui/LoadedInProject";
import { Notice } from "../../ui/Notice";
import { Page, Panel } from "../../ui/Page";
import { thumbnailUrl } from "../../features/gallery/films";
import styles from "./Inspection.module.css";
import { SignDialog } from "./SignDialog";
import { VerdictTable } from "./VerdictsPage";

type Weld = Schemas["InspectedWeld"];
type InspectedFilm = Schemas["InspectedFilm"];

export function WeldPage() {
  const id = useIdParam("inspectionId");
  const query = useQuery({
    ...inspectedWeldQuery(id),
    // The last edits to a film may be saved after this page has opened.
    refetchInterval: ({ state }) => (state.data?.obstacle ? POLL_MS : 5 * POLL_MS),
  });
  return <LoadedInProject query={query}>{(weld) => <WeldView weld={weld} />}</LoadedInProject>;
}

function WeldView({ weld }: { weld: Weld }) {
  const [latest] = weld.verdicts;
  const isSigned = latest?.version === weld.version;
  const sign = hasRole(useProject(), "reviewer") && (
    <DialogButton
      variant={isSigned ? "plain" : "primary"}
      disabled={weld.obstacle !== null}
      dialog={(close) => <SignDialog weld={weld} onClose={close} />}
    >
      <PenLine /> {latest ? "Sign a new verdict" : "Sign the verdict"}
    </DialogButton>
  );
  return (
    <Page
      title={`Weld ${weld.name}`}
      summary={plural(weld.films.length, "film")}
      back={{ to: "../inspection", label: "Inspection" }}
      actions={sign}
    >
      {latest && !isSigned && (
        <Notice tone="warning">The weld's films or labels have changed since its verdict.</Notice>
      )}
      {weld.obstacle && <Notice>It can't be signed yet. {weld.obstacle}</Notice>}
      {latest && (
        <Panel title="Verdicts">
          <VerdictTable verdicts={weld.verdicts} />
        </Panel>
      )}
      {weld.films.map((each) => (
        <FilmPanel key={each.film.id} inspected={each} weldId={weld.id} />
      ))}
    </Page>
  );
}

function describeSearch({ is_blind, indication_count, job, model }: InspectedFilm): string {
  if (is_blind) return "A test film, so it is read without the model.";
  if (indication_count !== null) return `${plural(indication_count, "indication")} from ${model}.`;
  if (job && isActive(job.state)) return `${describeJob(job)}…`;
  return `${job?.error ?? ""} Not searched: open the film to search it.`;
}

function FilmPanel({ inspected, weldId }: { inspected: InspectedFilm; weldId: number }) {
  const { film, open_count } = inspected;
  const url = `../films/${film.id}?inspection=${weldId}`;
  const isDone = film.is_read && open_count === 0;
  return (
    <Panel
      title={film.name}
      summary={`${describeSearch(inspected)} ${film.mm_per_px ? "" : "It has no scale, so the report will give pixels. The ruler can set one."}`}
      actions={
        <>
          {open_count > 0 && <Badge tone="warning">{open_count} to decide</Badge>}
          <Badge tone={film.is_read ? "good" : "neutral"}>
            {film.is_read ? "Read" : "Not read"}, {plural(film.label_count, "indication")} recorded
          </Badge>
          <ButtonLink variant={isDone ? "quiet" : "plain"} to={url}>
            {isDone ? "Open" : "Read"}
          </ButtonLink>
        </>
      }
    >
      <Link to={url} tabIndex={-1} aria-hidden className={styles.picture}>
        <img src={thumbnailUrl(film)} alt="" loading="lazy" />
      </Link>
    </Panel>
  );
}
