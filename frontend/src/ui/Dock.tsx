import { Undo2, X } from "lucide-react";
import type { ReactNode } from "react";

import { Button, IconButton } from "./Button";
import styles from "./Dock.module.css";
import { plural } from "./format";
import { Notice } from "./Notice";
import type { Selection } from "./useSelection";

/** Floats at the foot of the window, so that what it holds is in reach anywhere in a long list. */
export function Dock({ children }: { children: ReactNode }) {
  return <div className={styles.dock}>{children}</div>;
}

interface SelectionBarProps<Item> {
  selection: Selection<Item>;
  noun: string;
  children: ReactNode;
}

export function SelectionBar<Item>({ selection, noun, children }: SelectionBarProps<Item>) {
  if (selection.items.length === 0) return null;
  return (
    <div role="group" aria-label="Selection" className={`row ${styles.bar}`}>
      <IconButton label="Select none" onClick={selection.clear}>
        <X />
      </IconButton>
      <strong role="status">{plural(selection.items.length, noun)}</strong>
      <Button variant="quiet" disabled={selection.isAll} onClick={selection.selectAll}>
        All on this page
      </Button>
      {children}
    </div>
  );
}

interface DoneProps {
  onUndo?: () => void;
  onDismiss: () => void;
  children: ReactNode;
}

export function Done({ onUndo, onDismiss, children }: DoneProps) {
  const actions = (
    <>
      {onUndo && (
        <Button onClick={onUndo}>
          <Undo2 /> Undo
        </Button>
      )}
      <Button variant="quiet" onClick={onDismiss}>
        Dismiss
      </Button>
    </>
  );
  return <Notice action={actions}>{children}</Notice>;
}
