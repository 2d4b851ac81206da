import { useNavigate } from "react-router";

import { scoreModel } from "../../api/library";
import { useProject } from "../../api/project";
import type { Snapshot } from "../../api/types";
import { useModelChoice } from "../../features/library/useModelChoice";
import { UNKNOWN_PICTURES } from "../../features/library/words";
import type { StudyVisit } from "../../features/studies/useStartStudy";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";

interface ScoreModelDialogProps {
  snapshot: Snapshot;
  onClose: () => void;
}

export function ScoreModelDialog({ snapshot, onClose }: ScoreModelDialogProps) {
  const [project, navigate] = [useProject(), useNavigate()];
  const { model, classIds, save, picker, mappingFields, addingDialog } = useModelChoice();
  const missed = project.classes.filter(({ id }) => !classIds?.includes(id));

  const score = async () => {
    const { name } = await save();
    const run = await scoreModel(snapshot.id, name);
    const state: StudyVisit = { thenLeaderboard: true };
    await navigate(`../studies/${run.study}`, { state });
  };
  return (
    <>
      <FormDialog
        title={`Score a model on snapshot ${snapshot.number}`}
        submitLabel="Score it"
        onSubmit={score}
        onClose={onClose}
      >
        {picker}
        {mappingFields}
        {model && !model.pictures_known && <Notice tone="warning">{UNKNOWN_PICTURES}</Notice>}
        <p className="muted small">
          {classIds &&
            missed.length > 0 &&
            `Nothing counts as ${missed.map(({ name }) => name).join(", ")}, so those labels are misses. `}
          Each model and mapping gets a row, which can't be withdrawn.
        </p>
      </FormDialog>
      {addingDialog}
    </>
  );
}
