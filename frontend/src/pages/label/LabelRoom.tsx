import { useQueryClient } from "@tanstack/react-query";
import { Columns3 } from "lucide-react";
import { useEffect, useMemo } from "react";
import { useNavigate } from "react-router";

import { hasRole, projectKey, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { BoxTool } from "../../editor/boxTool";
import { Editor } from "../../editor/editor";
import { labelOverlay } from "../../editor/labelOverlay";
import type { LabelStore } from "../../editor/labelStore";
import { withRegion } from "../../editor/regionOverlay";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { usePageTitle } from "../../ui/usePageTitle";
import { FilmBar } from "../../viewer/FilmBar";
import { pictureOf } from "../../viewer/filmPictures";
import { NEIGHBOURS_KEY } from "../../viewer/filmQueries";
import { KeyHelp } from "../../viewer/KeyHelp";
import type { Observable } from "../../viewer/observable";
import { Pane } from "../../viewer/Pane";
import { searchOf, withPlace } from "../../viewer/place";
import room from "../../viewer/Room.module.css";
import { useFilmSteps } from "../../viewer/useFilmSteps";
import { useObserved } from "../../viewer/useObserved";
import { useView } from "../../viewer/useView";
import { ViewBar } from "../../viewer/ViewBar";
import { BoxList } from "./BoxList";
import { ClassList } from "./ClassList";
import { EditTools, ReadButton } from "./EditTools";
import { FilmDetails } from "./FilmDetails";
import styles from "./Label.module.css";
import { labelShortcuts, regionShortcuts } from "./labelShortcuts";
import { RegionPanel } from "./RegionPanel";
import { SaveNotice, SaveStatus } from "./SaveStatus";
import { usePrefetchedFilm } from "./usePrefetchedFilm";
import { useRegion } from "./useRegion";

interface LabelRoomProps {
  film: Film;
  store: LabelStore;
  classId: Observable<number | null>;
}

/** One film, open for labelling. */
export function LabelRoom({ film, store, classId }: LabelRoomProps) {
  const project = useProject();
  const { classes } = project;
  const canEdit = hasRole(project, "labeller");
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const addressOf = (id: number) => `/projects/${project.id}/films/${id}`;
  const steps = useFilmSteps(film.id, addressOf);

  const view = useView(film, film.window_low, film.window_high);
  const picture = useMemo(() => pictureOf(film), [film]);
  const editor = useMemo(() => new Editor(store, view.film, classId), [store, view, classId]);
  const canDraw = canEdit && classes.length > 0;
  const tool = useMemo(
    () => new BoxTool(editor, view.overlaysShown, canDraw),
    [editor, view, canDraw],
  );
  const region = useRegion(film, store);
  const isOnRegion = useObserved(region.tool.isEditing);
  const outsideIds = useObserved(store.outsideIds);
  const overlay = useMemo(
    () => withRegion(labelOverlay(store, editor, tool, classes), region.tool),
    [store, editor, tool, classes, region.tool],
  );
  const editRegion = () => {
    editor.selectedId.set(null);
    view.overlaysShown.set(true);
    region.tool.isEditing.set(true);
  };

  usePageTitle(film.name);
  usePrefetchedFilm(steps.nextId, view);
  useEffect(() => {
    if (!classes.some(({ id }) => id === classId.get())) classId.set(classes[0]?.id ?? null);
  }, [classes, classId]);
  // The next page's counts and its next unread film depend on a save that may end after it opens.
  useEffect(
    () => () => {
      if (editor.history.get().undo.length === 0) return;
      void store.sync().then(() => {
        void queryClient.invalidateQueries({ queryKey: projectKey(project.id) });
        void queryClient.invalidateQueries({ queryKey: NEIGHBOURS_KEY });
      });
    },
    [store, editor, queryClient, project.id],
  );

  const compare = () =>
    void navigate(`${addressOf(film.id)}/compare${searchOf(withPlace("", view))}`);

  return (
    <div className={room.room}>
      <FilmBar film={film} steps={steps}>
        {canEdit ? <SaveStatus store={store} /> : <Badge>View only</Badge>}
        {canDraw && !isOnRegion && <EditTools editor={editor} tool={tool} />}
        <Button variant="quiet" title="Compare the recipes (C)" onClick={compare}>
          <Columns3 />
          Compare
        </Button>
        <ReadButton editor={editor} disabled={!canEdit} />
        <Button
          title="Next unread film (U)"
          disabled={!steps.nextUnread}
          onClick={steps.nextUnread}
        >
          Next unread
        </Button>
      </FilmBar>
      <div className={styles.body}>
        <Pane
          label={`Film ${film.name}`}
          view={view}
          picture={picture}
          channel={0}
          overlay={overlay}
          tool={isOnRegion ? region.tool : tool}
        >
          <SaveNotice store={store} view={view} />
        </Pane>
        <aside className={styles.panel} aria-label="Labels and film">
          {isOnRegion ? (
            <RegionPanel film={film} editing={region} />
          ) : (
            <ClassList editor={editor} canEdit={canEdit} />
          )}
          <BoxList
            editor={editor}
            tool={tool}
            view={view}
            canEdit={canEdit}
            outsideIds={outsideIds}
          />
          <FilmDetails
            film={film}
            store={store}
            canEdit={canEdit}
            onEditRegion={canEdit && !isOnRegion ? editRegion : undefined}
          />
        </aside>
      </div>
      <ViewBar view={view}>
        <KeyHelp
          groups={
            isOnRegion
              ? regionShortcuts(region.tool, view)
              : labelShortcuts({ editor, tool, view, steps, classes, canEdit, compare, editRegion })
          }
        />
      </ViewBar>
    </div>
  );
}
