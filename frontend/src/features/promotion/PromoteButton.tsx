import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { BadgeCheck } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Run } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { Figures } from "./Figures";
import { usePromoted } from "./queries";

const USUAL_RATE = 0.9;

export function PromoteButton({ run }: { run: Run }) {
  const project = useProject();
  const promoted = usePromoted();
  if (promoted?.run === run.id) {
    return (
      <ButtonLink to="../model">
        <BadgeCheck /> In use
      </ButtonLink>
    );
  }
  if (!hasRole(project, "reviewer") || !run.has_weights || !run.scores?.val) return null;
  return (
    <DialogButton dialog={(close) => <PromoteDialog runId={run.id} onClose={close} />}>
      <BadgeCheck /> Promote
    </DialogButton>
  );
}

export function PromoteDialog({ runId, onClose }: { runId: number; onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const refresh = useRefresh(projectKey(project.id));
  const usualRate = usePromoted()?.detection_rate ?? USUAL_RATE;
  const [percent, setPercent] = useState(String(Math.round(100 * usualRate)));
  const query = { detection_rate: Number(percent) / 100 };
  const plan = useQuery({
    queryKey: ["promotion plans", runId, query],
    queryFn: () =>
      unwrap(api.GET("/api/runs/{id}/promotion", { params: { path: { id: runId }, query } })),
    enabled: query.detection_rate >= 0.01 && query.detection_rate <= 1,
    placeholderData: keepPreviousData,
  });
  const promote = async () => {
    await unwrap(api.POST("/api/runs/{id}/promotion", { ...byId(runId), body: query }));
    await navigate(`/projects/${project.id}/model`);
    await refresh();
  };
  return (
    <FormDialog
      title={`Promote run ${runId}`}
      submitLabel="Promote"
      onSubmit={promote}
      onClose={onClose}
    >
      <p>
        It will propose labels and search new welds. Its weights, recipe and threshold are frozen.
      </p>
      <Field
        label="Detection rate, %"
        hint="The threshold is the highest at which it finds this share of the validation defects."
      >
        <input
          type="number"
          min={1}
          max={100}
          required
          value={percent}
          onChange={({ target }) => setPercent(target.value)}
        />
      </Field>
      {plan.error ? (
        <Notice tone="warning">{plan.error.message}</Notice>
      ) : (
        plan.data && <Figures plan={plan.data} />
      )}
    </FormDialog>
  );
}
