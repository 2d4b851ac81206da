import { useEffect, useRef, useState } from "react";

import { Button } from "../../ui/Button";
import { numberIn } from "../../ui/query";
import { useUrlState } from "../../ui/useUrlState";
import styles from "./Errors.module.css";

const SETTLE_MS = 150;

export type Threshold = ReturnType<typeof useThreshold>;

/** `shown` follows the hand. `settled` is in the address, and is what the server is asked about. */
export function useThreshold(usual: number, name = "threshold") {
  const { params, update } = useUrlState();
  const settled = numberIn(params, name) ?? usual;
  const [draft, setDraft] = useState({ settled, shown: settled });
  if (draft.settled !== settled) setDraft({ settled, shown: settled });
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const set = (shown: number) => {
    setDraft({ settled, shown });
    clearTimeout(timer.current);
    const record = () => update({ [name]: shown === usual ? null : shown }, { replace: true });
    timer.current = setTimeout(record, SETTLE_MS);
  };
  return { shown: draft.shown, settled, usual, set };
}

export function ThresholdSlider({ threshold }: { threshold: Threshold }) {
  const { shown, usual, set } = threshold;
  return (
    <div className={styles.slider}>
      <label>
        <span className="number">Score ≥ {shown.toFixed(2)}</span>
        <input
          type="range"
          aria-label="Score threshold"
          min={0.01}
          max={0.99}
          step={0.01}
          value={shown}
          onChange={({ target }) => set(target.valueAsNumber)}
        />
      </label>
      <Button variant="quiet" disabled={shown === usual} onClick={() => set(usual)}>
        Reset
      </Button>
    </div>
  );
}
