import { LIBRARY_KEY, removeModel } from "../../api/library";
import { useRefresh } from "../../api/useRefresh";
import { FormDialog } from "../../ui/FormDialog";

interface RemoveModelDialogProps {
  model: { id: number; name: string };
  isSharedRun: boolean;
  onClose: () => void;
}

export function RemoveModelDialog({ model, isSharedRun, onClose }: RemoveModelDialogProps) {
  const [refreshLibrary, refreshRuns] = [useRefresh(LIBRARY_KEY), useRefresh(["runs"])];
  const verb = isSharedRun ? "Stop sharing" : "Remove";
  return (
    <FormDialog
      title={`${verb} ${model.name}?`}
      submitLabel={`${verb} it`}
      submitVariant="danger"
      onSubmit={() => removeModel(model.id).then(refreshLibrary).then(refreshRuns)}
      onClose={onClose}
    >
      <p>
        Nobody can choose it any more. Leaderboard rows, proposals and studies that use it already
        go on working. {isSharedRun ? "The run stays as it is." : "If none does, it is deleted."}
      </p>
    </FormDialog>
  );
}
