import { useMemo, useState } from "react";
import { useSearchParams } from "react-router";

import type { Film, RunDetail } from "../../api/types";
import { NEUTRAL_COLOUR } from "../../editor/labelOverlay";
import { Badge } from "../../ui/Badge";
import { ButtonLink } from "../../ui/Button";
import { classColour } from "../../ui/classColour";
import { SPLIT_NAMES } from "../../ui/format";
import type { Shortcut } from "../../ui/keyboard";
import { Segmented } from "../../ui/Segmented";
import { usePageTitle } from "../../ui/usePageTitle";
import { FilmBar } from "../../viewer/controls/FilmBar";
import { pictureOf } from "../../viewer/filmPictures";
import { contains, grown, type Point } from "../../viewer/geometry";
import { KeyHelp } from "../../viewer/controls/KeyHelp";
import { drawMarks, type Mark } from "../../viewer/rendering/marks";
import { Pane } from "../../viewer/Pane";
import type { Overlay } from "../../viewer/rendering/paneRenderer";
import type { Tool } from "../../viewer/controls/pointer";
import room from "../../viewer/Room.module.css";
import { viewShortcuts } from "../../viewer/controls/shortcuts";
import { type FilmSteps, stepShortcuts } from "../../viewer/controls/useFilmSteps";
import { useView } from "../../viewer/useView";
import { ViewBar } from "../../viewer/controls/ViewBar";
import label from "../../features/labelling/Label.module.css";
import { runUrl } from "../../features/studies/address";
import { CandidateFacts, CandidateList, type Filter } from "./CandidatePanel";
import styles from "./Classic.module.css";
import { type Candidate, type Explanation, scoreOf } from "./words";

const USUAL_LEAST_SCORE = 0.3;
const AIM_PX = 3;

interface StagesRoomProps {
  run: RunDetail;
  film: Film;
  explanation: Explanation;
  steps: FilmSteps;
}

/** One film at each stage of a classic run, with what the run made of each candidate. */
export function StagesRoom({ run, film, explanation, steps }: StagesRoomProps) {
  const { stages, candidates, labels } = explanation;
  const [search] = useSearchParams();
  const [stage, setStage] = useState(
    stages.find(({ name }) => name === search.get("stage")) ?? stages[0]!,
  );
  const [filter, setFilter] = useState<Filter>({ least: USUAL_LEAST_SCORE, isEvery: false });
  const [selected, setSelected] = useState<Candidate | undefined>(
    candidates[Number(search.get("candidate") ?? 1) - 1],
  );
  const number = selected ? candidates.indexOf(selected) + 1 : 0;
  const view = useView(film, 0, 255, `stage=${stage.name}&candidate=${number}`);
  usePageTitle(`${film.name}, run ${run.id}`);

  const shown = useMemo(
    () => candidates.filter((c) => (filter.isEvery || c.is_reported) && scoreOf(c) >= filter.least),
    [candidates, filter],
  );
  const picture = useMemo(() => pictureOf(film, stage.picture), [film, stage]);
  const overlay = useMemo((): Overlay => {
    const marks: Mark[] = [
      ...labels.map((box) => ({ ...box, colour: classColour(box.class_index), tag: "" })),
      ...[...new Set([...shown, selected])].flatMap((each) => {
        if (!each) return [];
        const prominent = each === selected;
        const tag = prominent || !filter.isEvery ? scoreOf(each).toFixed(2) : "";
        return [{ ...each, colour: NEUTRAL_COLOUR, tag, dashed: true, prominent }];
      }),
    ];
    return { sources: [], draw: (surface) => drawMarks(surface, marks) };
  }, [labels, shown, selected, filter.isEvery]);
  const tool = useMemo((): Tool => {
    const under = (among: Candidate[], point: Point) =>
      among.find((each) => contains(grown(each, AIM_PX), point));
    return {
      press: () => null,
      // A hidden candidate answers too, which shows why a defect was missed.
      click: (point) => setSelected(under(shown, point) ?? under(candidates, point)),
      hover: (point) => (point && under(shown, point) ? "pointer" : "grab"),
    };
  }, [shown, candidates]);

  const reveal = (candidate: Candidate | undefined) => {
    if (!candidate) return;
    setSelected(candidate);
    view.reveal(candidate);
  };
  const shortcuts: Shortcut[] = [
    {
      keys: ["[", "]"],
      description: "Previous, next candidate",
      repeats: true,
      run: (_, key) => reveal(shown[shown.indexOf(selected!) + (key === "]" ? 1 : -1)]),
    },
    {
      keys: [",", "."],
      description: "Previous, next stage",
      run: (_, key) => setStage(stages[stages.indexOf(stage) + (key === "." ? 1 : -1)] ?? stage),
    },
    ...stepShortcuts(steps),
  ];

  return (
    <div className={room.room}>
      <FilmBar film={film} steps={steps}>
        <Badge>
          {SPLIT_NAMES[explanation.split]} film of snapshot {run.snapshot_number}
        </Badge>
        <Segmented
          label="Stage"
          value={stage.name}
          options={stages.map(({ name, title }) => [name, title] as const)}
          onChange={(name) => setStage(stages.find((each) => each.name === name)!)}
        />
        <ButtonLink variant="quiet" to={runUrl(run.project, run.id, run.snapshot)}>
          Run {run.id}
        </ButtonLink>
      </FilmBar>
      <div className={`${label.body} ${styles.body}`}>
        <Pane label={`Stage ${stage.title}`} channel={0} {...{ view, picture, overlay, tool }} />
        <aside className={label.panel} aria-label="Candidates">
          <section>
            <p className={label.hint}>
              {stage.description} Labels are solid, and candidates dashed.
            </p>
          </section>
          <CandidateList
            {...{ explanation, shown, selected, filter }}
            onFilter={setFilter}
            onReveal={reveal}
          />
          {selected && <CandidateFacts {...{ explanation, number }} candidate={selected} />}
        </aside>
      </div>
      <ViewBar view={view} snapshot={film.snapshot} showsRecipes>
        <KeyHelp
          groups={[
            { title: "Stages and candidates", shortcuts },
            { title: "View", shortcuts: viewShortcuts(view) },
          ]}
        />
      </ViewBar>
    </div>
  );
}
