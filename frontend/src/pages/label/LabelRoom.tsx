import { Columns3 } from "lucide-react";
import { useMemo, useState } from "react";
import { useNavigate } from "react-router";

import { hasRole, useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { labelOverlay } from "../../editor/labelOverlay";
import type { LabelStore } from "../../editor/labelStore";
import { withPins } from "../../editor/pins";
import { withProposals } from "../../editor/proposalTool";
import { withRegion } from "../../editor/regionOverlay";
import { Badge } from "../../ui/Badge";
import { Button, ButtonLink } from "../../ui/Button";
import { Segmented } from "../../ui/Segmented";
import { UndoFailure } from "../../ui/Undo";
import { usePageTitle } from "../../ui/usePageTitle";
import { FilmBar } from "../../viewer/controls/FilmBar";
import { pictureOf } from "../../viewer/filmPictures";
import { centreOf } from "../../viewer/geometry";
import { KeyHelp } from "../../viewer/controls/KeyHelp";
import type { Observable } from "../../ui/observable";
import { Pane } from "../../viewer/Pane";
import { searchOf, withPlace } from "../../viewer/place";
import room from "../../viewer/Room.module.css";
import { useFilmSteps } from "../../viewer/controls/useFilmSteps";
import { useObserved } from "../../ui/useObserved";
import { useView } from "../../viewer/useView";
import { ViewBar } from "../../viewer/controls/ViewBar";
import { useFilter, useLinkedBox } from "../../features/labelling/address";
import { BoxList } from "./BoxList";
import { ClassList } from "./ClassList";
import { CommentList } from "./CommentList";
import { EditTools, ReadButton } from "./EditTools";
import { FilmDetails } from "./FilmDetails";
import { FinishReading } from "./FinishReading";
import { HistoryList } from "./HistoryList";
import styles from "../../features/labelling/Label.module.css";
import { labelShortcuts, pastShortcuts, regionShortcuts } from "./labelShortcuts";
import { PastNotice } from "./PastNotice";
import { ProposalNotice } from "./ProposalNotice";
import { ProposalPanel } from "./ProposalPanel";
import { proposalShortcuts } from "./proposalShortcuts";
import { RegionPanel } from "./RegionPanel";
import { ReviewPanel, StateNotice } from "./ReviewPanel";
import { SaveNotice, SaveStatus } from "./SaveStatus";
import { useComments } from "./useComments";
import { useEditing } from "./useEditing";
import { usePast } from "./usePast";
import { usePrefetchedFilm } from "./usePrefetchedFilm";
import { useProposals } from "./useProposals";
import { useRegion } from "./useRegion";
import { useReview } from "./useReview";

type Tab = "boxes" | "comments" | "history";

interface LabelRoomProps {
  film: Film;
  /** The second reading's, if the user has one open on this film. */
  store: LabelStore;
  classId: Observable<number | null>;
}

/** One film, open for labelling. */
export function LabelRoom({ film, store, classId }: LabelRoomProps) {
  const project = useProject();
  const { classes } = project;
  const canEdit = hasRole(project, "labeller");
  const isBlind = film.my_reading !== null;
  const navigate = useNavigate();
  const filter = useFilter();
  const pathOf = (id: number) => `/projects/${project.id}/films/${id}`;
  const steps = useFilmSteps(film.id, (id) => pathOf(id) + (filter && `?${filter}`), filter);

  const view = useView(film, film.window_low, film.window_high, filter);
  const picture = useMemo(() => pictureOf(film), [film]);
  const { editor, tool, canDraw } = useEditing(film, store, view, classId);
  const proposals = useProposals(film, store, editor, tool, view, canDraw && !isBlind);
  const { deck } = proposals;
  const region = useRegion(film, store, editor.history);
  const review = useReview(film, store, editor.history);
  const comments = useComments(film);
  const past = usePast(film.id);
  const [tab, setTab] = useState<Tab>(
    (film.state === "sent_back" || comments.text) && !isBlind ? "comments" : "boxes",
  );
  const [isFinishing, setFinishing] = useState(false);
  const isOnRegion = useObserved(region.tool.isEditing);
  const outsideIds = useObserved(store.outsideIds);
  const proposal = useObserved(tool.proposer.state);
  const overlay = useMemo(
    () =>
      withPins(
        withRegion(
          withProposals(labelOverlay(store, editor, tool, classes), deck, classes),
          region.tool,
        ),
        comments.pins,
      ),
    [store, editor, tool, deck, classes, region.tool, comments.pins],
  );
  usePageTitle(film.name);
  usePrefetchedFilm(steps.nextId, view, filter);
  useLinkedBox(editor, view);

  const showTab = (wanted: Tab) => {
    setTab(wanted);
    past.show(null);
    comments.setPinning(false);
  };
  const editRegion = () => {
    showTab("boxes");
    editor.select([]);
    tool.proposer.dismiss();
    view.overlaysShown.set(true);
    region.tool.isEditing.set(true);
  };
  const actions = {
    editRegion,
    compare: () => void navigate(`${pathOf(film.id)}/compare${searchOf(withPlace("", view))}`),
    finish: () => setFinishing(true),
    toggleHistory: () => showTab(tab === "history" ? "boxes" : "history"),
    stopPinning: () => comments.setPinning(false),
    comment: () => {
      showTab("comments");
      comments.begin(editor.selected ? centreOf(editor.selected) : null);
    },
  };
  const isOnBoxes = !isOnRegion && !past.span;
  const paneTool = isOnRegion
    ? region.tool
    : comments.isPinning
      ? comments.pinTool
      : proposals.tool;
  const keys = past.span
    ? pastShortcuts(past, view)
    : isOnRegion
      ? regionShortcuts(region.tool, editor.history, view)
      : labelShortcuts({
          editor,
          tool,
          view,
          steps,
          classes,
          canEdit,
          isBlind,
          review,
          proposal,
          proposalKeys: proposalShortcuts(proposals, classes),
          ...actions,
        });

  return (
    <div className={room.room}>
      <FilmBar film={film} steps={steps}>
        {canEdit ? <SaveStatus store={store} /> : <Badge>View only</Badge>}
        {canDraw && isOnBoxes && <EditTools editor={editor} tool={tool} />}
        {isBlind ? (
          <Button variant="primary" title="Shift+S" disabled={!canEdit} onClick={actions.finish}>
            Finish
          </Button>
        ) : (
          <>
            <Button variant="quiet" title="Compare the recipes (C)" onClick={actions.compare}>
              <Columns3 />
              Compare
            </Button>
            <ReadButton editor={editor} disabled={!canEdit || past.span !== null} />
            <Button
              title="Next unread film (U)"
              disabled={!steps.nextUnread}
              onClick={steps.nextUnread}
            >
              Next unread
            </Button>
            {proposals.inspectionId && (
              <ButtonLink to={`../inspection/${proposals.inspectionId}`}>Verdict</ButtonLink>
            )}
          </>
        )}
      </FilmBar>
      <div className={styles.body}>
        <Pane
          label={`Film ${film.name}`}
          view={view}
          picture={picture}
          channel={0}
          overlay={past.shown?.overlay ?? overlay}
          tool={past.span ? undefined : paneTool}
        >
          <div className={styles.notice}>
            <SaveNotice store={store} view={view} filmName={film.name} />
            <UndoFailure history={editor.history} />
            {past.span ? (
              <PastNotice
                filmId={film.id}
                store={store}
                editor={editor}
                past={past}
                canEdit={canEdit}
              />
            ) : (
              <StateNotice key={film.state} film={film} />
            )}
            {proposal && isOnBoxes && <ProposalNotice film={film} proposal={proposal} />}
          </div>
        </Pane>
        <aside className={styles.panel} aria-label="Labels and film">
          {isOnRegion && <RegionPanel film={film} editing={region} history={editor.history} />}
          {isBlind && (
            <section>
              <h2>Blind second reading</h2>
              <p className={styles.hint}>
                Box every defect that you see. The first reading stays hidden until you finish.
              </p>
            </section>
          )}
          {!isBlind && !isOnRegion && (
            <>
              <ReviewPanel
                film={film}
                store={store}
                review={review}
                comments={comments}
                showsPast={past.span !== null}
              />
              <section className={styles.tabs}>
                <Segmented
                  label="Panel"
                  value={tab}
                  onChange={showTab}
                  options={[
                    ["boxes", "Boxes"],
                    ["comments", `Comments ${comments.openCount || ""}`.trim()],
                    ["history", "History"],
                  ]}
                />
              </section>
            </>
          )}
          {tab === "boxes" && (
            <>
              {!isOnRegion && <ProposalPanel proposals={proposals} />}
              {!isOnRegion && <ClassList editor={editor} tool={tool} canEdit={canEdit} />}
              <BoxList
                editor={editor}
                tool={tool}
                view={view}
                canEdit={canEdit}
                isBlind={isBlind}
                scale={film}
                outsideIds={outsideIds}
              />
              <FilmDetails
                film={film}
                store={store}
                history={editor.history}
                canEdit={canEdit && !isBlind}
                onEditRegion={canEdit && !isBlind && !isOnRegion ? editRegion : undefined}
              />
            </>
          )}
          {tab === "comments" && <CommentList comments={comments} view={view} canEdit={canEdit} />}
          {tab === "history" && <HistoryList filmId={film.id} events={review.events} past={past} />}
        </aside>
      </div>
      <ViewBar view={view}>
        <KeyHelp groups={keys} />
      </ViewBar>
      {isFinishing && film.my_reading !== null && (
        <FinishReading
          film={film}
          readingId={film.my_reading}
          store={store}
          onClose={() => setFinishing(false)}
        />
      )}
    </div>
  );
}
