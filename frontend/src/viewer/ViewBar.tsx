import { Contrast, Eye, EyeOff, Minus, Plus, RotateCcw, Sun } from "lucide-react";
import type { ReactNode } from "react";

import { Button, IconButton } from "../ui/Button";
import styles from "./Room.module.css";
import { ZOOM_STEP } from "./shortcuts";
import { adjusted } from "./tone";
import { useObserved } from "./useObserved";
import { NO_ADJUSTMENT, type View } from "./view";

/** The controls of a view. Each part follows only its own value, so a pan renders next to nothing. */
export function ViewBar({ view, children }: { view: View; children: ReactNode }) {
  return (
    <div className={styles.viewBar}>
      <ZoomControls view={view} />
      <WindowControls view={view} />
      <OverlayToggle view={view} />
      <CursorPosition view={view} />
      {children}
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
  const { low, high } = adjusted(view.ownWindow, adjustment);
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
        label="Reset the window (Shift+A)"
        disabled={adjustment.brightness === 0 && adjustment.contrast === 0}
        onClick={() => view.adjustment.set(NO_ADJUSTMENT)}
      >
        <RotateCcw />
      </IconButton>
    </div>
  );
}

function OverlayToggle({ view }: { view: View }) {
  const isShown = useObserved(view.overlaysShown);
  return (
    <Button
      variant="quiet"
      title="Hide or show the boxes (H)"
      aria-pressed={!isShown}
      onClick={() => view.overlaysShown.set(!isShown)}
    >
      {isShown ? <Eye /> : <EyeOff />}
      Hide boxes
    </Button>
  );
}

function CursorPosition({ view }: { view: View }) {
  const { x, y } = useObserved(view.cursor) ?? { x: -1, y: -1 };
  const isOnFilm = x >= 0 && y >= 0 && x < view.film.width && y < view.film.height;
  return (
    <span className={styles.position}>{isOnFilm && `x ${Math.floor(x)}, y ${Math.floor(y)}`}</span>
  );
}
