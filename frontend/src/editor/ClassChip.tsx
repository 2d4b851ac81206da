import type { DefectClass } from "../api/types";
import { classColour } from "../ui/classColour";
import styles from "./ClassChip.module.css";

/** A class's colour and number, as they appear on the film. */
export function ClassChip({ classes, id }: { classes: DefectClass[]; id: number | null }) {
  const position = classes.findIndex((defectClass) => defectClass.id === id);
  const defectClass = classes[position];
  return (
    <span
      aria-hidden
      className={styles.chip}
      style={defectClass && { color: classColour(defectClass.index) }}
    >
      {defectClass ? position + 1 : id === null ? "X" : "?"}
    </span>
  );
}
