import { Pencil } from "lucide-react";
import { Link } from "react-router";

import type { Weld } from "../../api/inspections";
import { hasRole, useProject } from "../../api/project";
import { weldPath } from "../../features/inspection/words";
import { Badge } from "../../ui/Badge";
import { DialogButton } from "../../ui/DialogButton";
import { formatCount } from "../../ui/format";
import { ActionsHeading, Table } from "../../ui/Page";
import { cellOf } from "./filter";
import styles from "./Inspection.module.css";
import { WeldDialog } from "./WeldDialog";
import { WeldState } from "./WeldState";

export function RegisterTable({ welds, columns }: { welds: Weld[]; columns: string[] }) {
  const canEdit = hasRole(useProject(), "labeller");
  const hasModel = welds.some((weld) => weld.is_searched || weld.is_searching);
  return (
    <Table label="Welds" className={styles.register}>
      <thead>
        <tr>
          {["Weld", "State", "Films read", ...(hasModel ? ["Model found"] : []), "Report"].map(
            (heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ),
          )}
          {columns.map((heading) => (
            <th key={heading} scope="col" className={`truncate ${styles.cell}`} title={heading}>
              {heading}
            </th>
          ))}
          {canEdit && <ActionsHeading />}
        </tr>
      </thead>
      <tbody>
        {welds.map((weld) => (
          <tr key={weld.id}>
            <th scope="row" className={`truncate ${styles.cell}`}>
              <Link to={weldPath(weld)}>{weld.name}</Link>
              {weld.is_lone_film && <span className="muted small"> no weld id</span>}
            </th>
            <td>
              <WeldState weld={weld} />
            </td>
            <td>{weld.film_ids.length > 0 && `${weld.read_count} of ${weld.film_ids.length}`}</td>
            {hasModel && (
              <td>
                {weld.is_searching && <Badge tone="accent">Searching</Badge>}
                {weld.is_searched && formatCount(weld.indication_count)}
                {weld.is_searched && weld.indication_count > 0 && (
                  <span className="muted">, top score {weld.top_score.toFixed(2)}</span>
                )}
              </td>
            )}
            <td className="muted">{weld.latest?.number}</td>
            {columns.map((column) => (
              <td
                key={column}
                className={`truncate ${styles.cell}`}
                title={cellOf(weld.columns, column)}
              >
                {cellOf(weld.columns, column)}
              </td>
            ))}
            {canEdit && (
              <td className={styles.edit}>
                <DialogButton
                  iconLabel={`Edit weld ${weld.name}`}
                  dialog={(close) => <WeldDialog weld={weld} columns={columns} onClose={close} />}
                >
                  <Pencil />
                </DialogButton>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
