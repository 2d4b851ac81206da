import { ChevronLeft, ChevronRight } from "lucide-react";

import { useProject } from "../../api/project";
import type { Prediction } from "../../api/runs";
import type { Film } from "../../api/types";
import { ClassChip } from "../../editor/ClassChip";
import type { Labels } from "../../editor/labels";
import { Badge } from "../../ui/Badge";
import { IconButton } from "../../ui/Button";
import { plural } from "../../ui/format";
import { formatSize } from "../../viewer/instruments/length";
import styles from "./Compare.module.css";
import type { Defects } from "./useDefects";

/** The snapshot that the film is shown in. */
export interface FrozenIn {
  number: number;
  hasChanged: boolean;
}

interface LegendProps {
  film: Film;
  labels: Labels | null;
  frozenIn: FrozenIn | null;
  defects: Defects;
  predictions?: Prediction[];
}

/** Which defect is selected, and what the boxes' numbers, colours and lines mean. */
export function Legend({ film, labels, frozenIn, defects, predictions = [] }: LegendProps) {
  const { classes } = useProject();
  if (!labels) {
    return (
      <p className={styles.legend}>
        Labels and predictions are hidden until you finish your blind second reading of this film.
      </p>
    );
  }
  const { boxes, is_read } = labels;
  const { all, selected, step } = defects;
  const ignoredCount = boxes.length - all.length;
  const detected = new Set(
    predictions.flatMap((run) => run.detections.map((found) => found.class_id)),
  );

  return (
    <ul className={styles.legend} aria-label="Legend">
      {all.length > 0 && (
        <li className={styles.stepper}>
          <IconButton label="Previous defect (←)" onClick={() => step(-1)}>
            <ChevronLeft />
          </IconButton>
          <IconButton label="Next defect (→)" onClick={() => step(1)}>
            <ChevronRight />
          </IconButton>
          {selected ? (
            <b>
              Defect {all.indexOf(selected) + 1} of {all.length}: {formatSize(selected, film)}
              {selected.uncertain && ", uncertain"}
            </b>
          ) : (
            "Select a defect to measure it"
          )}
        </li>
      )}
      {defects.isMissing && <li>The linked label is no longer on this film</li>}
      {classes.map(({ id, name }) => {
        const count = boxes.filter((box) => box.class_id === id).length;
        if (count === 0 && !detected.has(id)) return null;
        return (
          <li key={id}>
            <ClassChip classes={classes} id={id} />
            {name}: {count === 1 ? "1 label" : `${count} labels`}
          </li>
        );
      })}
      {ignoredCount > 0 && <li>{plural(ignoredCount, "ignored region")}</li>}
      {!is_read && <li>This film is not marked as read</li>}
      {is_read && boxes.length === 0 && <li>This film was read and found clean</li>}
      {frozenIn?.hasChanged && (
        <li>
          <Badge tone="warning">
            As in snapshot {frozenIn.number}: the film has been edited since
          </Badge>
        </li>
      )}
      {predictions.length > 0 && (
        <li className="push-right">Solid boxes are labels; dashed ones are detections</li>
      )}
    </ul>
  );
}
