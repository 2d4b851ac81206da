import { Badge } from "../../ui/Badge";
import room from "../../viewer/Room.module.css";
import { presetName } from "../training/plan";
import styles from "./Compare.module.css";
import { type usePredictions, useStudies } from "./queries";
import type { Settings } from "./settings";

const SPLITS = {
  train: { tone: "warning", text: "Training film: the models learned from it" },
  val: { tone: "neutral", text: "Validation film: it chose the checkpoints" },
  test: { tone: "good", text: "Test film: the models never saw it" },
} as const;

interface PredictionControlsProps {
  filmId: number;
  settings: Settings;
  predictions: ReturnType<typeof usePredictions>;
  seeds: number[];
  seed: number | undefined;
  onChange: (changes: Partial<Settings>) => void;
}

export function PredictionControls({
  filmId,
  settings,
  predictions,
  seeds,
  seed,
  onChange,
}: PredictionControlsProps) {
  const { study, threshold } = settings;
  const studies = useStudies(filmId).data ?? [];
  if (study === null && studies.length === 0) return null;
  const split = predictions.data?.[0]?.split;

  return (
    <div className={styles.predictions} role="group" aria-label="Predictions">
      {predictions.error && <Badge tone="danger">{predictions.error.message}</Badge>}
      {predictions.data?.length === 0 && <Badge>This study has no predictions for this film</Badge>}
      {split && (
        <>
          <Badge tone={SPLITS[split].tone}>{SPLITS[split].text}</Badge>
          <label className={room.slider}>
            Score ≥ <span className="number">{threshold.toFixed(2)}</span>
            <input
              type="range"
              aria-label="Score threshold"
              min={0}
              max={1}
              step={0.01}
              value={threshold}
              onChange={({ target }) => onChange({ threshold: target.valueAsNumber })}
            />
          </label>
        </>
      )}
      {seeds.length > 1 && (
        <select
          aria-label="Seed"
          value={seed}
          onChange={({ target }) => onChange({ seed: Number(target.value) })}
        >
          {seeds.map((each) => (
            <option key={each} value={each}>
              Seed {each}
            </option>
          ))}
        </select>
      )}
      <select
        aria-label="Study"
        value={study ?? ""}
        onChange={({ target }) => onChange({ study: Number(target.value) || null, seed: null })}
      >
        <option value="">No predictions</option>
        {study !== null && !studies.some(({ id }) => id === study) && (
          <option value={study}>Study {study}</option>
        )}
        {studies.map(({ id, snapshot_number, ...study }) => (
          <option key={id} value={id}>
            Study {id}: {presetName(study)}, snapshot {snapshot_number}
          </option>
        ))}
      </select>
    </div>
  );
}
