import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ScanSearch } from "lucide-react";
import { Link } from "react-router";

import { waitingWeldsQuery } from "../../api/inspections";
import { POLL_MS } from "../../api/jobs";
import { hasRole, useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { SectionTabs } from "../../shell/SectionTabs";
import { Badge } from "../../ui/Badge";
import { formatCount } from "../../ui/format";
import { Page, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { Empty } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { DropAnywhere, FilePickers } from "../../features/importing/FileIntake";
import { NoModel } from "../../features/promotion/NoModel";
import { usePromoted, usePromotions } from "../../api/promotions";

type Weld = Schemas["WaitingWeld"];

export function InspectionPage() {
  const project = useProject();
  const isKnown = usePromotions().isSuccess;
  const hasModel = usePromoted() !== undefined;
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const welds = useQuery({
    ...waitingWeldsQuery(project.id, query),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.results.some((weld) => weld.is_searching) ? POLL_MS : false,
  });
  const empty = hasModel ? (
    <Empty icon={ScanSearch} title="No weld awaits a verdict">
      Drop new films here, or select films in the gallery and choose Inspect. A{" "}
      <code>welds.csv</code> among them says which weld each shows.
    </Empty>
  ) : (
    isKnown && <NoModel />
  );
  return (
    <DropAnywhere inspect>
      <Page
        title="Inspection"
        summary="The model points to places. A person reads each film and signs the verdict."
        actions={hasModel && hasRole(project, "labeller") && <FilePickers />}
      >
        <SectionTabs section="Inspection" />
        <Paged query={welds} empty={empty}>
          {(items) => <WaitingWelds welds={items} />}
        </Paged>
      </Page>
    </DropAnywhere>
  );
}

function WaitingWelds({ welds }: { welds: Weld[] }) {
  return (
    <Panel
      title="Most suspicious first"
      summary="A weld with no indication must be read all the same: the model misses defects."
    >
      <Table label="Waiting welds">
        <thead>
          <tr>
            <th scope="col">Weld</th>
            {["Top score", "Indications", "Films read"].map((heading) => (
              <th key={heading} scope="col" className="number">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {welds.map((weld) => (
            <tr key={weld.id}>
              <th scope="row">
                <Link to={String(weld.id)}>{weld.name}</Link>
              </th>
              {weld.is_searched ? (
                <>
                  <td className="number">{weld.top_score.toFixed(2)}</td>
                  <td className="number">{formatCount(weld.indication_count)}</td>
                </>
              ) : (
                <td colSpan={2} className="number">
                  <Badge tone={weld.is_searching ? "accent" : "warning"}>
                    {weld.is_searching ? "Searching" : "Not searched"}
                  </Badge>
                </td>
              )}
              <td className="number">
                {weld.read_count} of {weld.film_ids.length}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
