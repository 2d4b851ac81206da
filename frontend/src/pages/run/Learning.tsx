import { useQueries } from "@tanstack/react-query";

import { isActive } from "../../api/jobs";
import { runQuery } from "../../api/runs";
import type { RunDetail } from "../../api/types";
import { Chart, ChartGrid } from "../../charts/Chart";
import { Panel } from "../../ui/Page";
import type { Drawn } from "./overlay";

const CURVES = [
  { key: "train_loss", title: "Training loss", yLabel: "Loss" },
  { key: "val_loss", title: "Validation loss", yLabel: "Loss" },
  { key: "val_map50", title: "Validation mAP50", yLabel: "mAP50", note: "Picks the checkpoint." },
] as const;

export function Learning({ run, drawn }: { run: RunDetail; drawn: Drawn[] }) {
  const details = useQueries({ queries: drawn.map((each) => runQuery(each.run.id)) });
  const begun = drawn
    .map(({ label, style, isThin }, index) => ({
      line: { label, style, isThin },
      epochs: new Map(details[index]?.data?.epochs.map((each) => [each.epoch, each])),
    }))
    .filter(({ epochs }) => epochs.size > 0);
  const x = [...new Set(begun.flatMap(({ epochs }) => [...epochs.keys()]))].sort((a, b) => a - b);
  // A fold has no validation films.
  const curves = CURVES.filter(({ key }) =>
    begun.some(({ epochs }) => [...epochs.values()].some((epoch) => epoch[key] !== null)),
  );
  const absence = isActive(run.state)
    ? "This run's curves appear after its first epoch."
    : "This run finished no epoch.";
  return (
    <Panel title="Learning" summary={run.epochs.length === 0 && absence}>
      {x.length > 0 && (
        <ChartGrid>
          {curves.map(({ key, ...titles }) => (
            <Chart
              key={key}
              {...titles}
              scale="epochs"
              xLabel="Epoch"
              x={x}
              lines={begun.map(({ line, epochs }) => ({
                ...line,
                values: x.map((epoch) => epochs.get(epoch)?.[key] ?? null),
              }))}
            />
          ))}
        </ChartGrid>
      )}
    </Panel>
  );
}
