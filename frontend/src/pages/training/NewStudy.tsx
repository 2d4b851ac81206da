import { useQuery } from "@tanstack/react-query";

import { useProject } from "../../api/project";
import { recipesQuery } from "../../api/recipes";
import { useDetectors, usePresets, useSavedPresets } from "../../api/training";
import type { Detector } from "../../api/types";
import { Panel } from "../../ui/Page";
import { Segmented } from "../../ui/Segmented";
import { Loaded } from "../../ui/States";
import { useUrlState } from "../../ui/useUrlState";
import { StudyForm } from "./StudyForm";

export function NewStudy() {
  const { params } = useUrlState();
  return (
    <Loaded query={useDetectors()}>
      {(detectors) => {
        const detector =
          detectors.find(({ name }) => name === params.get("detector")) ?? detectors[0];
        return detector && <StudyPanel {...{ detector, detectors }} />;
      }}
    </Loaded>
  );
}

function StudyPanel({ detector, detectors }: { detector: Detector; detectors: Detector[] }) {
  const project = useProject();
  const { update } = useUrlState();
  const presets = usePresets(detector.name);
  const saved = useSavedPresets();
  const recipes = useQuery(recipesQuery(project.id));
  return (
    <Panel
      title="New study"
      summary={detector.description}
      actions={
        <Segmented
          label="Detector"
          value={detector.name}
          options={detectors.map(({ name, title }) => [name, title] as const)}
          onChange={(detector) => update({ detector }, { replace: true })}
        />
      }
    >
      <Loaded query={presets}>
        {(presets) => (
          <Loaded query={recipes}>
            {(recipes) => (
              <Loaded query={saved}>
                {(saved) => (
                  <StudyForm
                    key={detector.name}
                    {...{ detector, presets, recipes }}
                    saved={saved.filter((each) => each.detector === detector.name)}
                  />
                )}
              </Loaded>
            )}
          </Loaded>
        )}
      </Loaded>
    </Panel>
  );
}
