import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Download, Images, SearchX, Trash2, Undo2 } from "lucide-react";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { Button, ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { SPLITS } from "../../ui/format";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { Empty } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { DropAnywhere, DropZone, FilePickers } from "../import/FileIntake";
import { DemoInvitation } from "./DemoInvitation";
import { ExportDialog } from "./ExportDialog";
import { FillingProgress, useFillingJobs } from "./Filling";
import { FilmCard } from "./FilmCard";
import { describeContents, filmsQuery } from "./films";
import { Filters } from "./Filters";
import styles from "./Gallery.module.css";

export function GalleryPage() {
  const project = useProject();
  const { params, page } = useUrlState();
  const binned = params.has("bin");
  const filter = {
    search: params.get("search") ?? undefined,
    is_read: params.has("read") ? params.get("read") === "yes" : undefined,
    split: SPLITS.find((split) => split === params.get("split")),
    outside: params.has("outside") || undefined,
  };
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const films = useQuery({
    ...filmsQuery(project.id, { ...filter, binned, page, page_size: PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  const fillingJobs = useFillingJobs(project.id);
  const isFilling = fillingJobs.length > 0;

  const move = useMutation({
    mutationFn: async ({ film, toBin }: { film: Film; toBin: boolean }) => {
      if (toBin) await unwrap(api.DELETE("/api/films/{id}", byId(film.id)));
      else await unwrap(api.POST("/api/films/{id}/restore", byId(film.id)));
    },
    onSuccess: useRefresh(projectKey(project.id)),
  });
  const justBinned = move.isSuccess && move.variables.toBin && !binned && move.variables.film;

  return (
    <DropAnywhere>
      <Page
        title={binned ? "Films in the bin" : "Films"}
        summary={binned ? "Left out of training and exports." : describeContents(project)}
        back={binned ? { to: `/projects/${project.id}`, label: "Films" } : undefined}
        actions={!binned && <Actions />}
        width="wide"
      >
        <FillingProgress jobs={fillingJobs} />
        {project.simulated && !binned && !isFilling && <DemoInvitation />}
        {!binned && project.film_count > 0 && (
          <Filters matchCount={isFiltered ? films.data?.count : undefined} />
        )}
        <ErrorNotice error={move.error} />
        <Paged
          query={films}
          empty={<NoFilms binned={binned} isFiltered={isFiltered} isFilling={isFilling} />}
        >
          {(items) => (
            <div className={styles.gallery}>
              <ul aria-label="Films" className={styles.grid}>
                {items.map((film) => (
                  <FilmCard
                    key={film.id}
                    film={film}
                    isBinned={binned}
                    onMove={() => move.mutate({ film, toBin: !binned })}
                  />
                ))}
              </ul>
            </div>
          )}
        </Paged>
        {justBinned && (
          <div className={styles.undo}>
            <Notice
              action={
                <>
                  <Button onClick={() => move.mutate({ film: justBinned, toBin: false })}>
                    <Undo2 /> Undo
                  </Button>
                  <Button variant="quiet" onClick={() => move.reset()}>
                    Dismiss
                  </Button>
                </>
              }
            >
              {justBinned.name} is in the bin.
            </Notice>
          </div>
        )}
      </Page>
    </DropAnywhere>
  );
}

function Actions() {
  const project = useProject();
  return (
    <>
      {hasRole(project, "reviewer") && (
        <ButtonLink variant="quiet" to="?bin=1">
          <Trash2 /> Bin
        </ButtonLink>
      )}
      {project.film_count > 0 && (
        <>
          <DialogButton variant="quiet" dialog={(close) => <ExportDialog onClose={close} />}>
            <Download /> Export
          </DialogButton>
          {hasRole(project, "labeller") && <FilePickers />}
        </>
      )}
    </>
  );
}

function NoFilms(props: { binned: boolean; isFiltered: boolean; isFilling: boolean }) {
  const project = useProject();
  if (props.binned) {
    return (
      <Empty icon={Trash2} title="The bin is empty">
        Films moved to the bin wait here, with their labels, until they are restored.
      </Empty>
    );
  }
  if (props.isFiltered) {
    return (
      <Empty
        icon={SearchX}
        title="No film matches"
        action={<ButtonLink to=".">Show all films</ButtonLink>}
      >
        Try part of a film's name or weld, or fewer filters.
      </Empty>
    );
  }
  if (props.isFilling) {
    return (
      <Empty icon={Images} title="Films are on their way">
        They appear here as they arrive.
      </Empty>
    );
  }
  if (hasRole(project, "labeller")) return <DropZone />;
  return (
    <Empty icon={Images} title="No films yet">
      A labeller, reviewer or owner of this project can import some.
    </Empty>
  );
}
