import type { Recipe } from "../../api/types";
import room from "../../viewer/Room.module.css";
import styles from "./Compare.module.css";

type Control = Recipe["controls"][number];
type Value = Control["default"];

interface ParameterControlProps {
  control: Control;
  value: Value;
  /** The recipe's own value, which a slider always reaches. */
  saved: Value;
  onChange: (value: Value) => void;
}

/** A slider, a tick box or a menu, as the recipe describes its parameter. */
export function ParameterControl({ control, value, saved, onChange }: ParameterControlProps) {
  const { label, kind, slider, choices } = control;
  if (slider) {
    return (
      <label className={`${room.slider} ${styles.parameter}`}>
        <span>{label}</span>
        <input
          type="range"
          aria-label={label}
          min={slider.minimum}
          max={Math.max(slider.usual_maximum ?? slider.maximum, Number(saved))}
          step={slider.step}
          value={Number(value)}
          onChange={({ target }) => onChange(target.valueAsNumber)}
        />
        <span className="number">{value}</span>
      </label>
    );
  }
  return (
    <label className={`${styles.parameter} ${styles.choice}`}>
      <span>{label}</span>
      {kind === "boolean" ? (
        <input
          type="checkbox"
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      ) : (
        <select
          aria-label={label}
          value={choices.indexOf(value)}
          onChange={({ target }) => onChange(choices[Number(target.value)]!)}
        >
          {choices.map((choice, index) => (
            <option key={index} value={index}>
              {String(choice)}
            </option>
          ))}
        </select>
      )}
    </label>
  );
}
