import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";

import { diskQuery } from "../../api/operations";
import { Button } from "../../ui/Button";
import { capitalise, formatBytes } from "../../ui/format";
import { CaptionedProgress } from "../../ui/JobStatus";
import { Panel, Table } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { NumberHeading } from "./WorkPanels";

export function DiskPanel() {
  const query = useQuery({ ...diskQuery(), refetchOnWindowFocus: false });
  return (
    <Panel
      title="Disk use"
      summary="Caches keep themselves within their limits."
      actions={
        <Button disabled={query.isFetching} onClick={() => void query.refetch()}>
          <RefreshCw /> Measure again
        </Button>
      }
    >
      <Loaded query={query}>
        {({ total_bytes, free_bytes, parts }) => (
          <>
            <CaptionedProgress
              label="Share of the disk in use"
              value={1 - free_bytes / total_bytes}
              caption="The web server's disk"
              aside={`${formatBytes(free_bytes)} free of ${formatBytes(total_bytes)}`}
            />
            <Table label="Disk use">
              <thead>
                <tr>
                  <th scope="col">What</th>
                  <th scope="col">Where</th>
                  <NumberHeading>Size</NumberHeading>
                  <NumberHeading>Limit</NumberHeading>
                </tr>
              </thead>
              <tbody>
                {parts
                  .filter((part) => part.size_bytes || part.limit_bytes)
                  .map(({ title, place, size_bytes, limit_bytes }) => (
                    <tr key={title}>
                      <th scope="row">{title}</th>
                      <td>{capitalise(place)}</td>
                      <td className="number">{formatBytes(size_bytes)}</td>
                      <td className="number">{limit_bytes !== null && formatBytes(limit_bytes)}</td>
                    </tr>
                  ))}
              </tbody>
            </Table>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
