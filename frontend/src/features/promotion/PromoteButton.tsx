import { BadgeCheck } from "lucide-react";
import { useNavigate } from "react-router";

import { hasRole, projectKey, useProject } from "../../api/project";
import {
  type Aim,
  promoteRun,
  useIndicationsOf,
  usePromotableRuns,
  usePromoted,
} from "../../api/promotions";
import type { Run } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { FormDialog } from "../../ui/FormDialog";
import { AimField, aimIn } from "./AimField";

/** For a run that was trained here, or that holds the scores of a model of the library. */
export function PromoteButton({ run }: { run: Run }) {
  const project = useProject();
  const promoted = usePromoted();
  const isLibrarys = usePromotableRuns().data?.some((each) => each.run === run.id);
  if (promoted?.run === run.id) {
    return (
      <ButtonLink to="../model">
        <BadgeCheck /> In use
      </ButtonLink>
    );
  }
  const canSearch = run.has_weights || isLibrarys;
  if (!hasRole(project, "reviewer") || !canSearch || !run.scores?.val) return null;
  const name = isLibrarys ? "this model" : `run ${run.id}`;
  return (
    <DialogButton dialog={(close) => <PromoteDialog runId={run.id} name={name} onClose={close} />}>
      <BadgeCheck /> Promote
    </DialogButton>
  );
}

interface PromoteDialogProps {
  runId: number;
  name: string;
  onClose: () => void;
}

export function PromoteDialog({ runId, name, onClose }: PromoteDialogProps) {
  const project = useProject();
  const navigate = useNavigate();
  const refresh = useRefresh(projectKey(project.id));
  const { isListed } = useIndicationsOf(runId);
  const promote = async (aim: Aim) => {
    await promoteRun(runId, aim);
    await navigate(`/projects/${project.id}/model`);
    await refresh();
  };
  return (
    <FormDialog
      title={`Promote ${name}`}
      submitLabel="Promote"
      isWaiting={!isListed}
      onSubmit={(value) => promote(aimIn(value))}
      onClose={onClose}
    >
      <p>
        It will propose labels and search new welds. Its weights, recipe and threshold are frozen.
      </p>
      <AimField runId={runId} />
    </FormDialog>
  );
}
