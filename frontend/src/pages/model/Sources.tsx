import { hasRole, projectKey, useProject } from "../../api/project";
import { useProposalSources, withdrawSource } from "../../api/promotions";
import type { Schemas } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { DialogButton } from "../../ui/DialogButton";
import { formatCount, formatTime } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Panel, Table } from "../../ui/Page";

/** The scripts that have posted proposals, if there are any. */
export function Sources() {
  const project = useProject();
  const sources = useProposalSources().data ?? [];
  if (sources.length === 0) return null;
  return (
    <Panel
      title="Proposals from scripts"
      summary="Labellers see them beside the model's. They play no part in inspection."
    >
      <Table label="Proposals from scripts">
        <thead>
          <tr>
            <th scope="col">Source</th>
            <th scope="col">Last posted</th>
            <th scope="col" className="number">
              Films
            </th>
            <td />
          </tr>
        </thead>
        <tbody>
          {sources.map((source) => (
            <tr key={source.id}>
              <th scope="row">{source.name}</th>
              <td>
                {formatTime(source.posted_at)}
                {source.author && ` by ${source.author}`}
              </td>
              <td className="number">{formatCount(source.film_count)}</td>
              <td className="number">
                {hasRole(project, "reviewer") && <WithdrawButton source={source} />}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

function WithdrawButton({ source }: { source: Schemas["ProposalSource"] }) {
  const refresh = useRefresh(projectKey(useProject().id));
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Withdraw the proposals of ${source.name}?`}
      submitLabel="Withdraw"
      submitVariant="danger"
      onSubmit={() => withdrawSource(source.id).then(refresh)}
      onClose={close}
    >
      <p>They leave every film, until the script posts again. Labels accepted from them stay.</p>
    </FormDialog>
  );
  return (
    <DialogButton variant="quiet" dialog={dialog}>
      Withdraw
    </DialogButton>
  );
}
