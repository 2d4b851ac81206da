import { useProject } from "../../api/project";
import { ClassChip } from "../../editor/ClassChip";
import type { LabelStore } from "../../editor/labelStore";
import { useObserved } from "../../viewer/useObserved";
import styles from "./Compare.module.css";
import type { Prediction } from "./queries";

/** What the boxes' numbers, colours and lines mean, for the classes on this film. */
export function Legend({
  store,
  predictions = [],
}: {
  store: LabelStore;
  predictions?: Prediction[];
}) {
  const { classes } = useProject();
  const { boxes, is_read } = useObserved(store.labels);
  const detected = new Set(
    predictions.flatMap((run) => run.detections.map((found) => found.class_name)),
  );

  return (
    <ul className={styles.legend} aria-label="Legend">
      {classes.map(({ id, name }) => {
        const count = boxes.filter((box) => box.class_id === id).length;
        if (count === 0 && !detected.has(name)) return null;
        return (
          <li key={id}>
            <ClassChip classes={classes} id={id} />
            {name}: {count === 1 ? "1 label" : `${count} labels`}
          </li>
        );
      })}
      {!is_read && <li>This film is not marked as read</li>}
      {is_read && boxes.length === 0 && <li>This film was read and found clean</li>}
      {predictions.length > 0 && (
        <li className="push-right">Solid boxes are labels; dashed ones are detections</li>
      )}
    </ul>
  );
}
