import { RefreshCw } from "lucide-react";
import { useNavigate } from "react-router";

import { hasRole, useProject } from "../../api/project";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice } from "../../ui/Notice";
import { startRetraining, usePromoted } from "../../api/promotions";

/** Opens the new run's page, where it can be promoted once it is scored. */
export function RetrainButton() {
  const project = useProject();
  const navigate = useNavigate();
  const hasModel = usePromoted() !== undefined;
  const retrain = useAction({
    mutationFn: () => startRetraining(project.id),
    onSuccess: (run) => navigate(`/projects/${project.id}/runs/${run.id}`),
  });
  if (!hasRole(project, "reviewer")) return null;
  return (
    <>
      <Button busy={retrain.isPending} onClick={() => retrain.mutate()}>
        <RefreshCw /> {hasModel ? "Retrain" : "Train a first model"}
      </Button>
      {retrain.error && (
        <Dialog title="Training can't start" onClose={retrain.reset}>
          <ErrorNotice error={retrain.error} />
        </Dialog>
      )}
    </>
  );
}
