import type { Snapshot } from "../../api/types";
import { Chart, ChartGrid } from "../../charts/Chart";
import { plural, SPLIT_NAMES } from "../../ui/format";
import { Panel } from "../../ui/Page";
import { Segmented } from "../../ui/Segmented";
import { useUrlState } from "../../ui/useUrlState";
import { type Entry, TEST_FIRST } from "./ranking";

const RECALLS = Array.from({ length: 101 }, (_, step) => step / 100);

export function PrecisionCurves({ snapshot, entries }: { snapshot: Snapshot; entries: Entry[] }) {
  const { params, update } = useUrlState();
  const split = TEST_FIRST.find((name) => name === params.get("curves")) ?? "test";
  const classes = snapshot.classes.map(({ name }, index) => ({
    name,
    labelCount: snapshot.splits[split].labels[index] ?? 0,
  }));
  const unlabelled = classes.filter((item) => item.labelCount === 0).map((item) => item.name);
  const nameOf = ({ run }: Entry) =>
    entries.filter((other) => other.run.recipe === run.recipe).length > 1
      ? `${run.recipe} (seed ${run.seed}, study ${run.study})`
      : run.recipe;
  return (
    <Panel
      title="Precision and recall"
      summary="Recall is the share of defects found; precision is the share of calls that are right."
      actions={
        <Segmented
          label="Films for the curves"
          value={split}
          options={TEST_FIRST.map((name) => [name, SPLIT_NAMES[name]] as const)}
          onChange={(curves) => update({ curves }, { replace: true })}
        />
      }
    >
      {entries.length === 0 ? (
        <p className="muted">Tick a run in the table to draw its curves.</p>
      ) : (
        <ChartGrid>
          {classes
            .filter((item) => item.labelCount > 0)
            .map(({ name, labelCount }) => (
              <Chart
                key={name}
                title={name}
                note={plural(labelCount, "label")}
                scale="unit"
                xLabel="Recall"
                yLabel="Precision"
                x={RECALLS}
                lines={entries.map((entry) => ({
                  label: nameOf(entry),
                  style: entry.style,
                  values: entry.run.scores?.[split]?.classes[name]?.precision_curve ?? [],
                }))}
              />
            ))}
        </ChartGrid>
      )}
      {unlabelled.length > 0 && (
        <p className="muted small">
          No curve for {unlabelled.join(", ")}: these films hold no such label.
        </p>
      )}
    </Panel>
  );
}
