import { useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { classNameOf } from "../../editor/labelOverlay";
import type { Proposal } from "../../editor/proposer";
import { formatSize } from "../../viewer/instruments/length";
import styles from "../../features/labelling/Label.module.css";

export function ProposalNotice({ film, proposal }: { film: Film; proposal: Proposal }) {
  const { classes } = useProject();
  return (
    <p role="status" aria-label="Proposal" className={styles.proposal}>
      {proposal.kind === "none" ? (
        `${proposal.message} Drag to draw a box.`
      ) : (
        <>
          Looks {proposal.polarity}, {formatSize(proposal.rect, film)}. <kbd>Enter</kbd> or a second
          click adds it as {classNameOf(proposal.classId, classes)}.
        </>
      )}
    </p>
  );
}
