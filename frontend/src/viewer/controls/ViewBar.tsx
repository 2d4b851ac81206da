import { useQuery } from "@tanstack/react-query";
import {
  ChartColumn,
  Contrast,
  Eye,
  EyeOff,
  Minus,
  Plus,
  RotateCcw,
  Ruler,
  Search,
  SquareDashed,
  Sun,
  SunMoon,
} from "lucide-react";
import { type ReactNode, useMemo } from "react";

import type { Film } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { pictureOf } from "../filmPictures";
import { filmQuery } from "../../api/films";
import { FlipControl, OriginalToggle } from "./FlipControl";
import { HistogramCard } from "../instruments/HistogramCard";
import { toggle } from "../../ui/observable";
import { Overview } from "./Overview";
import { PixelValue } from "../instruments/PixelValue";
import styles from "../Room.module.css";
import { RulerCard } from "../instruments/RulerCard";
import { ZOOM_STEP } from "./shortcuts";
import { useObserved } from "../../ui/useObserved";
import type { View } from "../view";

interface ViewBarProps {
  view: View;
  /** Whether the panes show recipes, so that flipping leads to the original and not away from it. */
  showsRecipes?: boolean;
  /** Set if the panes show the film as this snapshot froze it. */
  snapshot?: number;
  children: ReactNode;
}

/** The controls of a view. Each part follows only its own value, so a pan renders next to nothing. */
export function ViewBar({ view, showsRecipes = false, snapshot, children }: ViewBarProps) {
  const film = useQuery({ ...filmQuery(view.film.id, snapshot), refetchOnMount: false }).data;
  const instrument = useObserved(view.instrument);
  const isHistogramShown = useObserved(view.isHistogramShown);
  const isMagnifying = useObserved(view.isMagnifying);
  const areOverlaysShown = useObserved(view.overlaysShown);
  if (!film) return null;
  const Flip = showsRecipes ? OriginalToggle : FlipControl;
  return (
    <div className={styles.viewBar}>
      <ZoomControls view={view} />
      <WindowControls view={view} />
      <div className={styles.group} role="group" aria-label="Instruments">
        <IconButton
          label="Histogram and gamma (Shift+H)"
          aria-pressed={isHistogramShown}
          onClick={() => toggle(view.isHistogramShown)}
        >
          <ChartColumn />
        </IconButton>
        <IconButton
          label="Magnifier (G)"
          aria-pressed={isMagnifying}
          onClick={() => toggle(view.isMagnifying)}
        >
          <Search />
        </IconButton>
        <IconButton
          label="Ruler and line profile (M)"
          aria-pressed={instrument === "ruler"}
          onClick={() => view.toggleInstrument("ruler")}
        >
          <Ruler />
        </IconButton>
        <IconButton
          label="Hide boxes (H)"
          aria-pressed={!areOverlaysShown}
          onClick={() => toggle(view.overlaysShown)}
        >
          {areOverlaysShown ? <Eye /> : <EyeOff />}
        </IconButton>
      </div>
      <Flip view={view} film={film} />
      <CursorReadout view={view} film={film} />
      <Overview view={view} film={film} />
      {children}
      <div className={styles.cards}>
        {isHistogramShown && <HistogramCard view={view} film={film} />}
        {instrument === "ruler" && <RulerCard view={view} film={film} />}
      </div>
    </div>
  );
}

function ZoomControls({ view }: { view: View }) {
  return (
    <div className={styles.group} role="group" aria-label="Zoom">
      <IconButton label="Zoom out (−)" onClick={() => view.zoomBy(1 / ZOOM_STEP)}>
        <Minus />
      </IconButton>
      <ZoomLevel view={view} />
      <IconButton label="Zoom in (+)" onClick={() => view.zoomBy(ZOOM_STEP)}>
        <Plus />
      </IconButton>
      <Button variant="quiet" title="Fit the film (F)" onClick={() => view.fit()}>
        Fit
      </Button>
      <Button
        variant="quiet"
        title="One film pixel to one screen pixel (Z)"
        onClick={() => view.zoomTo(1 / devicePixelRatio)}
      >
        1:1
      </Button>
    </div>
  );
}

function ZoomLevel({ view }: { view: View }) {
  const { scale } = useObserved(view.camera);
  return <span className={styles.zoom}>{Math.round(100 * scale * devicePixelRatio)}%</span>;
}

function WindowControls({ view }: { view: View }) {
  const adjustment = useObserved(view.adjustment);
  const { gamma, isInverted } = useObserved(view.curve);
  const instrument = useObserved(view.instrument);
  useObserved(view.substitute);
  const { low, high } = view.window;
  const slider = (name: keyof typeof adjustment, label: string, min: number, max: number) => (
    <input
      type="range"
      aria-label={label}
      title={label}
      min={min}
      max={max}
      step={(max - min) / 200}
      value={adjustment[name]}
      onChange={({ target }) =>
        view.adjustment.set({ ...adjustment, [name]: target.valueAsNumber })
      }
    />
  );
  return (
    <div className={styles.group} role="group" aria-label="Window">
      <span className={styles.slider}>
        <Sun />
        {slider("brightness", "Brightness", -1, 1)}
      </span>
      <span className={styles.slider}>
        <Contrast />
        {slider("contrast", "Contrast", -4, 4)}
      </span>
      <span className={styles.window} title="The grey values shown as black and as white">
        {Math.round(low)} to {Math.round(high)}
      </span>
      <Button variant="quiet" title="Auto-window on the view (A)" onClick={() => view.autoWindow()}>
        Auto
      </Button>
      <IconButton
        label="Auto-window on an area that you drag (E)"
        aria-pressed={instrument === "window"}
        onClick={() => view.toggleInstrument("window")}
      >
        <SquareDashed />
      </IconButton>
      <IconButton label="Invert (Shift+I)" aria-pressed={isInverted} onClick={() => view.invert()}>
        <SunMoon />
      </IconButton>
      <IconButton
        label="Reset the greys (Shift+A)"
        disabled={!adjustment.brightness && !adjustment.contrast && gamma === 1 && !isInverted}
        onClick={() => view.resetGreys()}
      >
        <RotateCcw />
      </IconButton>
    </div>
  );
}

function CursorReadout({ view, film }: { view: View; film: Film }) {
  const picture = useMemo(() => pictureOf(film), [film]);
  const { x, y } = useObserved(view.cursor) ?? { x: -1, y: -1 };
  const isOnFilm = x >= 0 && y >= 0 && x < film.width && y < film.height;
  return (
    <span className={styles.position}>
      {isOnFilm && `x ${Math.floor(x)}, y ${Math.floor(y)}: `}
      <b>
        <PixelValue view={view} picture={picture} channel={0} />
      </b>
    </span>
  );
}
