import type { Film } from "../../api/types";
import { Histogram } from "./Histogram";
import styles from "../Room.module.css";
import { useObserved } from "../../ui/useObserved";
import { useSettledArea } from "../useSettledArea";
import type { View } from "../view";
import { useShownChannels } from "../useShownChannels";

/** The values in view, with the window marked on them, and the gamma. */
export function HistogramCard({ view, film }: { view: View; film: Film }) {
  const area = useSettledArea(view);
  const curve = useObserved(view.curve);
  const shown = useShownChannels(view).filter(({ picture }) => !picture.patch);
  useObserved(view.adjustment);
  return (
    <section className={styles.card} aria-label="Histogram">
      <h3>Values in view</h3>
      {shown.map(({ title, picture, channel }) => (
        <Histogram
          key={title}
          {...{ title, film, channel, area }}
          picture={picture.name}
          window={view.window}
        />
      ))}
      <label className={styles.slider}>
        Gamma
        <input
          type="range"
          aria-label="Gamma"
          aria-valuetext={curve.gamma.toFixed(2)}
          min={-2}
          max={2}
          step={0.05}
          value={Math.log2(curve.gamma).toFixed(2)}
          onChange={({ target }) => view.curve.set({ ...curve, gamma: 2 ** target.valueAsNumber })}
        />
        <span className="number">{curve.gamma.toFixed(2)}</span>
      </label>
    </section>
  );
}
