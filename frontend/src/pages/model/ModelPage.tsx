import { Link } from "react-router";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, projectKey, useProject } from "../../api/project";
import type { Promotion } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { SectionTabs } from "../../shell/SectionTabs";
import { ButtonLink } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { formatTime } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Page, Panel, Table } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { Figures, percent } from "../../features/promotion/Figures";
import { NoModel } from "../../features/promotion/NoModel";
import { PromoteDialog } from "../../features/promotion/PromoteButton";
import { usePromoted, usePromotions } from "../../features/promotion/queries";
import { RetrainButton } from "../../features/promotion/RetrainButton";

export function ModelPage() {
  const promoted = usePromoted();
  const actions = (
    <>
      <ButtonLink variant="quiet" to="..?teaching=true">
        Films that would teach it most
      </ButtonLink>
      <RetrainButton />
    </>
  );
  return (
    <Page
      title="Model"
      summary="It proposes labels and searches new welds."
      actions={promoted && actions}
    >
      <SectionTabs section="Inspection" />
      <Loaded query={usePromotions()}>
        {(promotions) => (
          <>
            {promoted ? <InUse promotion={promoted} /> : <NoModel />}
            <Earlier promotions={promotions.filter(({ retired_at }) => retired_at)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function InUse({ promotion }: { promotion: Promotion }) {
  const project = useProject();
  const refresh = useRefresh(projectKey(project.id));
  const { run, detector, preset, recipe, author, created_at } = promotion;
  const retire = (close: () => void) => (
    <FormDialog
      title={`Stop using run ${run}?`}
      submitLabel="Stop using it"
      submitVariant="danger"
      onSubmit={() =>
        unwrap(api.DELETE("/api/projects/{id}/promotions", byId(project.id))).then(refresh)
      }
      onClose={close}
    >
      <p>Welds that it has searched keep its indications. No more can be handed in.</p>
    </FormDialog>
  );
  return (
    <Panel
      title={`Run ${run}, for a detection rate of ${percent(promotion.detection_rate)}`}
      summary={`Detector ${detector}, preset ${preset}, recipe ${recipe}. Promoted ${formatTime(created_at)}${author ? ` by ${author}` : ""}.`}
      actions={
        <>
          <ButtonLink variant="quiet" to={`../runs/${run}`}>
            See the run
          </ButtonLink>
          {hasRole(project, "reviewer") && (
            <>
              <DialogButton dialog={(close) => <PromoteDialog runId={run} onClose={close} />}>
                Change the rate
              </DialogButton>
              <DialogButton dialog={retire}>Stop using it</DialogButton>
            </>
          )}
        </>
      }
    >
      <Figures plan={promotion} />
      <p className="muted small">
        A defect counts as found if any box lands on it. The threshold was fitted to the validation
        films, so the test films' rate is the fairer. Neither is a qualified probability of
        detection.
      </p>
      <p className="muted small truncate">
        Weights, SHA-256: <code>{promotion.weights_sha256}</code>
      </p>
    </Panel>
  );
}

function Earlier({ promotions }: { promotions: Promotion[] }) {
  if (promotions.length === 0) return null;
  return (
    <Panel title="Earlier models">
      <Table label="Earlier models">
        <thead>
          <tr>
            <th scope="col">Run</th>
            <th scope="col">Promoted</th>
            <th scope="col" className="number">
              Detection rate
            </th>
            <th scope="col" className="number">
              Threshold
            </th>
          </tr>
        </thead>
        <tbody>
          {promotions.map(
            ({ id, run, detector, preset, recipe, created_at, detection_rate, threshold }) => (
              <tr key={id}>
                <th scope="row">
                  <Link to={`../runs/${run}`}>Run {run}</Link>{" "}
                  <span className="muted">
                    {detector}, {preset}, {recipe}
                  </span>
                </th>
                <td>{formatTime(created_at)}</td>
                <td className="number">{percent(detection_rate)}</td>
                <td className="number">{threshold}</td>
              </tr>
            ),
          )}
        </tbody>
      </Table>
    </Panel>
  );
}
