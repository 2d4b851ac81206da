import { Check } from "lucide-react";
import { useEffect, useRef } from "react";

import { useProject } from "../../api/project";
import type { DefectClass } from "../../api/types";
import { classNameOf } from "../../editor/labelOverlay";
import { Button } from "../../ui/Button";
import { capitalise } from "../../ui/format";
import { formatSize, type Scale } from "../../viewer/instruments/length";
import { type Choice, CHOICES, type Pair } from "./reading";
import styles from "./Settle.module.css";

interface DifferenceRowProps {
  pair: Pair;
  number: number;
  scale: Scale;
  isCurrent: boolean;
  /** Whether settling was refused because the choice goes against a later edit. */
  isClashing: boolean;
  choice: Choice | undefined;
  onShow: () => void;
  onChoose?: (choice: Choice) => void;
}

function describeEdit({ first, edited }: Pair, classes: DefectClass[]): string {
  if (!edited) return "Since deleted from the film.";
  return `Since ${first ? "edited" : "boxed"} on the film, as ${classNameOf(edited.class_id, classes)}.`;
}

export function DifferenceRow(props: DifferenceRowProps) {
  const { pair, number, isCurrent, onChoose } = props;
  const { classes } = useProject();
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) row.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);

  return (
    <li ref={row} className={styles.difference} aria-current={isCurrent}>
      <button
        type="button"
        className={styles.sides}
        title="Show it on the film"
        onClick={props.onShow}
      >
        {(["first", "second"] as const).map((side) => {
          const box = pair[side];
          return (
            <span key={side} title={box ? formatSize(box, props.scale) : undefined}>
              <span className="muted">{capitalise(side)}</span>
              <span className={box ? "truncate" : "muted"}>
                {box ? classNameOf(box.class_id, classes) : "No box"}
                {box?.uncertain && " (uncertain)"}
              </span>
            </span>
          );
        })}
      </button>
      {pair.is_edited && (
        <p className={props.isClashing ? styles.clash : "muted"}>
          {describeEdit(pair, classes)} {onChoose && "First keeps that edit."}
        </p>
      )}
      {!onChoose && props.choice && (
        <p className={styles.taken}>
          <Check /> {capitalise(props.choice)} was taken
        </p>
      )}
      {onChoose && (
        <div role="group" aria-label={`Difference ${number}`} className={styles.choices}>
          {CHOICES.map((choice, index) => (
            <Button
              key={choice}
              variant={choice === props.choice ? "primary" : "plain"}
              title={`${capitalise(choice)} (${index + 1})`}
              aria-pressed={choice === props.choice}
              onClick={() => onChoose(choice)}
            >
              {capitalise(choice)}
            </Button>
          ))}
        </div>
      )}
    </li>
  );
}
