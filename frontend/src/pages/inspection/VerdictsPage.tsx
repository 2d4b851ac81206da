import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { PenLine } from "lucide-react";
import { Link } from "react-router";

import { verdictsQuery } from "../../api/inspections";
import { useProject } from "../../api/project";
import type { Schemas } from "../../api/types";
import { DECISIONS, weldPath } from "../../features/inspection/words";
import { SectionTabs } from "../../shell/SectionTabs";
import { Badge } from "../../ui/Badge";
import { DownloadLink } from "../../ui/DownloadLink";
import { formatTime } from "../../ui/format";
import { ActionsHeading, Page, Panel, Table } from "../../ui/Page";
import { PAGE_SIZE, Paged } from "../../ui/Paged";
import { Empty } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import styles from "./Inspection.module.css";

export function VerdictsPage() {
  const query = { page: useUrlState().page, page_size: PAGE_SIZE };
  const verdicts = useQuery({
    ...verdictsQuery(useProject().id, query),
    placeholderData: keepPreviousData,
  });
  const empty = (
    <Empty icon={PenLine} title="No verdicts yet">
      A reviewer signs one when a waiting weld's films have all been read.
    </Empty>
  );
  return (
    <Page title="Verdicts" summary="Each is kept as it was signed, with its report." width="wide">
      <SectionTabs section="Inspection" />
      <Paged query={verdicts} empty={empty}>
        {(items) => (
          <Panel title="Newest first">
            <VerdictTable verdicts={items} />
          </Panel>
        )}
      </Paged>
    </Page>
  );
}

interface VerdictTableProps {
  verdicts: Schemas["WeldVerdict"][];
  isOfOneWeld?: boolean;
}

export function VerdictTable({ verdicts, isOfOneWeld }: VerdictTableProps) {
  const project = useProject().id;
  return (
    <Table label="Verdicts">
      <thead>
        <tr>
          {[
            "Report",
            ...(isOfOneWeld ? [] : ["Weld"]),
            "Verdict",
            "Reader",
            "Signed",
            "Remarks",
          ].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
          <ActionsHeading />
        </tr>
      </thead>
      <tbody>
        {verdicts.map(({ id, decision, is_superseded, is_changed, ...verdict }) => (
          <tr key={id}>
            <th scope="row">{verdict.number || "No number"}</th>
            {!isOfOneWeld && (
              <td>
                <Link to={weldPath({ id: verdict.weld_id, project })}>{verdict.weld}</Link>
              </td>
            )}
            <td>
              <Badge
                tone={is_superseded ? "neutral" : is_changed ? "warning" : DECISIONS[decision].tone}
              >
                {DECISIONS[decision].title}
                {is_superseded && ", superseded"}
                {is_changed && ", but changed since"}
              </Badge>
            </td>
            <td>
              {verdict.reader}{" "}
              <span className="muted">
                ({verdict.signer}) {verdict.certificate}
              </span>
            </td>
            <td>{formatTime(verdict.signed_at)}</td>
            <td className={`muted ${styles.remarks}`}>{verdict.remarks}</td>
            <td className="number">
              <DownloadLink href={`/api/verdicts/${id}/report.pdf`}>PDF</DownloadLink>
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
