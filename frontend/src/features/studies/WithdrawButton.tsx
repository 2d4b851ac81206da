import { useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useNavigate } from "react-router";

import { hasRole, projectKey, useProject } from "../../api/project";
import { withdrawRun } from "../../api/runs";
import type { Run } from "../../api/types";
import { DialogButton } from "../../ui/DialogButton";
import { FormDialog } from "../../ui/FormDialog";
import { leaderboardUrl } from "./address";

interface WithdrawButtonProps {
  run: Run;
}

/** Takes an outside model off its leaderboard. */
export function WithdrawButton({ run }: WithdrawButtonProps) {
  const project = useProject();
  const [queryClient, navigate] = [useQueryClient(), useNavigate()];
  if (!hasRole(project, "reviewer")) return null;
  // Once it has scores, a library model's row stays, or only the best of many tries would.
  const isLibrary = run.kind === "library";
  if (isLibrary && run.state !== "failed" && run.state !== "cancelled") return null;
  const withdraw = async () => {
    await withdrawRun(run.id);
    // Dropped, or the leaderboard would show the row until it had been read again.
    queryClient.removeQueries({ queryKey: ["snapshots", run.snapshot, "leaderboard"] });
    await navigate(leaderboardUrl(project.id, run.snapshot), { replace: true });
    await queryClient.invalidateQueries({ queryKey: projectKey(project.id) });
  };
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Withdraw ${run.recipe}?`}
      submitLabel="Withdraw it"
      submitVariant="danger"
      onSubmit={withdraw}
      onClose={close}
    >
      <p>
        {isLibrary
          ? "This attempt to score it is deleted. The model stays in the library."
          : "Its predictions and scores are deleted, and the audit log records that. You can upload a file under the same name afterwards."}
      </p>
    </FormDialog>
  );
  return (
    <DialogButton dialog={dialog}>
      <Trash2 /> Withdraw
    </DialogButton>
  );
}
