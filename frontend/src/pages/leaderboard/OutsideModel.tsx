import { Download } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import { uploadPredictions } from "../../api/snapshots";
import type { Snapshot } from "../../api/types";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { ExportDialog } from "../../features/gallery/ExportDialog";
import type { StudyVisit } from "../../features/studies/useStartStudy";

export function OutsideModelDialog({
  snapshot,
  onClose,
}: {
  snapshot: Snapshot;
  onClose: () => void;
}) {
  const navigate = useNavigate();
  const [file, setFile] = useState<File>();
  const upload = async (name: string) => {
    const run = await uploadPredictions(snapshot.id, name, file);
    const state: StudyVisit = { thenLeaderboard: true };
    await navigate(`../studies/${run.study}`, { state });
  };
  return (
    <FormDialog
      title={`Add an outside model to snapshot ${snapshot.number}`}
      submitLabel="Score it"
      onSubmit={(value) => upload(value("name"))}
      onClose={onClose}
    >
      <p className="muted">
        This takes a model's predictions. For an ONNX file, choose <b>Score a model</b> instead.
      </p>
      <p className="muted">
        Export the snapshot as COCO, and run your model on its films. Train only on the training
        split: weldweb can't tell whether an outside model has seen the test films.
      </p>
      <div>
        <DialogButton dialog={(close) => <ExportDialog snapshot={snapshot.id} onClose={close} />}>
          <Download /> Export snapshot {snapshot.number}
        </DialogButton>
      </div>
      <Field label="Name">
        <input name="name" required maxLength={100} />
      </Field>
      <Field
        label="Predictions"
        hint="A COCO results list, with the export's image and category ids and scores from 0 to 1. It must cover the test films. Include the validation films, as rows are ranked on them."
      >
        <input
          type="file"
          accept=".json,application/json"
          required
          onChange={({ target }) => setFile(target.files?.[0])}
        />
      </Field>
    </FormDialog>
  );
}
