import { Ban, Check } from "lucide-react";

import type { Indication } from "../../api/inspections";
import { Badge } from "../../ui/Badge";
import { IconButton } from "../../ui/Button";
import styles from "./Marks.module.css";

interface MarkButtonsProps {
  indication: Indication;
  onMark: (acceptable: boolean | null) => void;
  tabIndex?: number;
  /** The page has keys for them. */
  hasKeys?: boolean;
}

/** Pressing the one that is down takes the mark off. */
export function MarkButtons({ indication, onMark, tabIndex, hasKeys }: MarkButtonsProps) {
  return (
    <span role="group" aria-label={`Indication ${indication.number}`} className={styles.marks}>
      {[true, false].map((acceptable) => (
        <IconButton
          key={String(acceptable)}
          label={acceptable ? "Acceptable" : "Not acceptable"}
          {...(hasKeys && {
            title: acceptable ? "Acceptable (Shift+O)" : "Not acceptable (Shift+X)",
          })}
          tabIndex={tabIndex}
          aria-pressed={indication.acceptable === acceptable}
          data-acceptable={acceptable}
          onClick={() => onMark(indication.acceptable === acceptable ? null : acceptable)}
        >
          {acceptable ? <Check /> : <Ban />}
        </IconButton>
      ))}
    </span>
  );
}

export function MarkBadge({ indication: { acceptable } }: { indication: Indication }) {
  if (acceptable === null) return <Badge>Not marked</Badge>;
  return (
    <Badge tone={acceptable ? "good" : "danger"}>
      {acceptable ? "Acceptable" : "Not acceptable"}
    </Badge>
  );
}
