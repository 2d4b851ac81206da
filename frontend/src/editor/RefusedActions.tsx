import { useState } from "react";

import { Button } from "../ui/Button";
import { FormDialog } from "../ui/FormDialog";
import type { LabelStore } from "./labelStore";

/** What can be done with edits that the server refuses. */
export function RefusedActions({ store, filmName }: { store: LabelStore; filmName: string }) {
  const [isDiscarding, setDiscarding] = useState(false);
  const download = () => {
    const { is_read, boxes } = store.labels.get();
    const link = document.createElement("a");
    link.href = `data:application/json,${encodeURIComponent(JSON.stringify({ is_read, boxes }))}`;
    link.download = `${filmName}.draft.json`;
    link.click();
  };
  return (
    <div className="row">
      <Button onClick={() => void store.sync()}>Try again</Button>
      <Button onClick={download}>Download</Button>
      <Button variant="danger" onClick={() => setDiscarding(true)}>
        Discard…
      </Button>
      {isDiscarding && (
        <FormDialog
          title="Discard your unsaved edits?"
          submitLabel="Discard"
          submitVariant="danger"
          onSubmit={() => Promise.resolve(store.discardEdits())}
          onClose={() => setDiscarding(false)}
        >
          <p>
            Your unsaved edits to {filmName} exist only in this browser, and can't be brought back.
          </p>
        </FormDialog>
      )}
    </div>
  );
}
