import { useQuery } from "@tanstack/react-query";

import { useProject } from "../../api/project";
import { agreementQuery } from "../../api/readings";
import { ClassName } from "../../ui/ClassName";
import { formatCount } from "../../ui/format";
import { Panel, Table } from "../../ui/Page";
import { Loaded } from "../../ui/States";

const HEADINGS = ["Both readers", "First only", "Second only", "Agreement"];

export function AgreementPanel() {
  const { id, classes } = useProject();
  const agreement = useQuery(agreementQuery(id));
  if (agreement.data?.every((row) => row.agreement === null)) return null;
  return (
    <Panel
      title="Agreement"
      summary="Of the boxes that either reader drew, the share that the other drew too, with the same class. Differences in ignored regions, and films in the bin, are left out."
    >
      <Loaded query={agreement}>
        {(rows) => (
          <Table label="Agreement">
            <thead>
              <tr>
                <th scope="col">Class</th>
                {HEADINGS.map((title) => (
                  <th key={title} scope="col" className="number">
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {classes.map(({ id, index, name }) => {
                const row = rows.find(({ class_id }) => class_id === id);
                if (row?.agreement == null) return null;
                return (
                  <tr key={id}>
                    <th scope="row">
                      <ClassName index={index} name={name} />
                    </th>
                    <td className="number">{formatCount(row.both)}</td>
                    <td className="number">{formatCount(row.only_first)}</td>
                    <td className="number">{formatCount(row.only_second)}</td>
                    <td className="number">
                      <strong>{Math.round(100 * row.agreement)}%</strong>
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </Table>
        )}
      </Loaded>
    </Panel>
  );
}
