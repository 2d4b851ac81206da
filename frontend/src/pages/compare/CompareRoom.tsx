import { Columns3, PenLine, Rows3 } from "lucide-react";
import { useRef, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";

import { useProject } from "../../api/project";
import type { Film, Recipe } from "../../api/types";
import { nextBox } from "../../editor/boxGeometry";
import type { LabelStore } from "../../editor/labelStore";
import { Button, IconButton } from "../../ui/Button";
import { usePageTitle } from "../../ui/usePageTitle";
import { FilmBar } from "../../viewer/FilmBar";
import { KeyHelp } from "../../viewer/KeyHelp";
import { searchOf, withPlace } from "../../viewer/place";
import room from "../../viewer/Room.module.css";
import { type Shortcut, viewShortcuts } from "../../viewer/shortcuts";
import { stepShortcuts, useFilmSteps } from "../../viewer/useFilmSteps";
import { useView } from "../../viewer/useView";
import { ViewBar } from "../../viewer/ViewBar";
import styles from "./Compare.module.css";
import { Legend } from "./Legend";
import { PredictionControls } from "./PredictionControls";
import { usePictures, usePredictions } from "./queries";
import { RecipePane } from "./RecipePane";
import { readSettings, type Settings, writeSettings } from "./settings";

/** From this width to height, stacked panes show a film larger than a row of them. */
const LONG_FILM = 1.8;

interface CompareRoomProps {
  film: Film;
  store: LabelStore;
  recipes: Recipe[];
}

/** One film through several recipes, in linked panes. */
export function CompareRoom({ film, store, recipes }: CompareRoomProps) {
  const project = useProject();
  const navigate = useNavigate();
  const [search] = useSearchParams();
  const [settings, setSettings] = useState(() =>
    readSettings(
      search,
      recipes.map(({ name }) => name),
    ),
  );
  const settingsSearch = searchOf(writeSettings(settings));
  const { panes } = settings;
  const layout = settings.layout ?? (film.width >= LONG_FILM * film.height ? "stacked" : "row");

  // Unwindowed, so that each pane starts as exactly the picture that a detector gets.
  const view = useView(film, 0, 255, settingsSearch);
  const pictures = usePictures(
    film,
    panes.map(({ recipe }) => recipe),
  );
  const predictions = usePredictions(film.id, settings.study);
  const addressOf = (id: number) => `/projects/${project.id}/films/${id}`;
  const steps = useFilmSteps(film.id, (id) => `${addressOf(id)}/compare${settingsSearch}`);
  const shownBoxId = useRef<string>(null);
  usePageTitle(`Compare ${film.name}`);

  const change = (changes: Partial<Settings>) => setSettings({ ...settings, ...changes });
  const label = () => void navigate(addressOf(film.id) + searchOf(withPlace("", view)));
  const comparing: Shortcut[] = [
    {
      keys: ["1", "2", "3", "0"],
      description: "One channel alone, or all",
      run: (_, key) => {
        const channel = key === "0" ? null : Number(key) - 1;
        change({ panes: panes.map((pane) => ({ ...pane, channel })) });
      },
    },
    {
      keys: ["[", "]"],
      description: "Previous, next label",
      repeats: true,
      run: (_, key) => {
        const box = nextBox(
          store.labels.get().boxes,
          film,
          shownBoxId.current,
          key === "]" ? 1 : -1,
        );
        shownBoxId.current = box?.id ?? null;
        if (box) view.reveal(box);
      },
    },
    ...stepShortcuts(steps),
    { keys: ["L", "C"], shown: ["L"], description: "Label the film here", run: label },
  ];

  return (
    <div className={room.room}>
      <FilmBar film={film} steps={steps}>
        <PredictionControls
          filmId={film.id}
          settings={settings}
          predictions={predictions}
          onChange={change}
        />
        <IconButton
          label={layout === "row" ? "Stack the panes" : "Put the panes in a row"}
          onClick={() => change({ layout: layout === "row" ? "stacked" : "row" })}
        >
          {layout === "row" ? <Rows3 /> : <Columns3 />}
        </IconButton>
        <Button title="Label the film (L)" onClick={label}>
          <PenLine />
          Label
        </Button>
      </FilmBar>
      <div className={styles.body}>
        <div className={styles.panes} data-layout={layout}>
          {panes.map((pane, index) => (
            <RecipePane
              key={index}
              number={index + 1}
              setting={pane}
              onChange={(changed) => change({ panes: panes.with(index, changed) })}
              {...{ film, store, view, recipes, pictures }}
              predictions={predictions.data}
              threshold={settings.threshold}
            />
          ))}
        </div>
        <Legend store={store} predictions={predictions.data} />
      </div>
      <ViewBar view={view}>
        <KeyHelp
          groups={[
            { title: "Comparison", shortcuts: comparing },
            { title: "View", shortcuts: viewShortcuts(view) },
          ]}
        />
      </ViewBar>
    </div>
  );
}
