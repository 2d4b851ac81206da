import { type ComponentType, type ReactNode, useState } from "react";

import { useTakeSnapshot } from "../../api/snapshots";
import type { Snapshot } from "../../api/types";
import { Button } from "../../ui/Button";
import { ErrorNotice } from "../../ui/Notice";

interface SnapshotDialogButtonProps {
  snapshot?: Snapshot;
  Dialog: ComponentType<{ snapshot: Snapshot; onClose: () => void }>;
  children: ReactNode;
}

/** Opens a dialog about a snapshot. Without one, it takes the project's first. */
export function SnapshotDialogButton({ snapshot, Dialog, children }: SnapshotDialogButtonProps) {
  const [isOpen, setIsOpen] = useState(false);
  const take = useTakeSnapshot();
  const open = () => {
    setIsOpen(true);
    if (!snapshot) take.mutate({});
  };
  return (
    <>
      <ErrorNotice error={take.error} />
      <Button aria-haspopup="dialog" busy={take.isPending} onClick={open}>
        {children}
      </Button>
      {isOpen && snapshot && <Dialog snapshot={snapshot} onClose={() => setIsOpen(false)} />}
    </>
  );
}
