import { useState } from "react";

import { useProject } from "../../api/project";
import type { Detector, Preset, Recipe } from "../../api/types";
import { Button } from "../../ui/Button";
import { Choice, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { formatDuration } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { countsUpTo, describePlan, MAX_FOLDS, MAX_SEEDS } from "../../features/studies/plan";
import { useTakeSnapshot } from "../../features/studies/queries";
import type { Merge } from "../../features/studies/merging";
import { MergeClasses } from "./MergeClasses";
import { SplitDialog } from "./SplitDialog";
import { StudyTextFields, studyTextsIn } from "./StudyTexts";
import styles from "./Training.module.css";

interface StudyFormProps {
  detector: Detector;
  presets: Preset[];
  recipes: Recipe[];
}

export function StudyForm({ detector, presets, recipes }: StudyFormProps) {
  const project = useProject();
  const hasDemo = presets.some(({ name }) => name === "demo");
  const [preset, setPreset] = useState(
    project.simulated && hasDemo ? "demo" : detector.default_preset,
  );
  const [ticked, setTicked] = useState(detector.default_recipes);
  const [seeds, setSeeds] = useState(detector.suggested_seeds);
  const [beadCrop, setBeadCrop] = useState(false);
  const [folds, setFolds] = useState(0);
  const [merge, setMerge] = useState<Merge>({});
  const [texts, setTexts] = useState({ name: "", notes: "" });
  const snapshot = useTakeSnapshot();

  const chosen = recipes.map(({ name }) => name).filter((name) => ticked.includes(name));
  const order = {
    detector: detector.name,
    preset,
    recipes: chosen,
    seeds,
    folds,
    bead_crop: beadCrop,
  };
  const secondsPerRun = presets.find(({ name }) => name === preset)?.estimated_seconds ?? null;

  return (
    <>
      <Form
        onSubmit={(value) => {
          setTexts(studyTextsIn(value));
          snapshot.mutate({ merge });
        }}
      >
        <div className={styles.columns}>
          <fieldset>
            <legend>Preset</legend>
            {presets.map(({ name, description, estimated_seconds: seconds }) => (
              <Choice
                key={name}
                type="radio"
                name="preset"
                label={name}
                hint={description}
                aside={`${seconds ? formatDuration(seconds) : "hours"} per run`}
                checked={name === preset}
                onChange={() => setPreset(name)}
              />
            ))}
          </fieldset>
          <fieldset>
            <legend>Recipes</legend>
            {recipes.map(({ name, description }) => (
              <Choice
                key={name}
                type="checkbox"
                label={name}
                hint={description}
                checked={chosen.includes(name)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...chosen, name] : chosen.filter((n) => n !== name))
                }
              />
            ))}
          </fieldset>
        </div>
        <Choice
          type="checkbox"
          label="Crop to the weld bead"
          hint={detector.bead_crop_description}
          checked={beadCrop}
          onChange={({ target }) => setBeadCrop(target.checked)}
        />
        <div className={styles.columns}>
          <Field
            label="Seeds"
            hint="A comparison wants three seeds: with one, there is no telling a difference from luck. You can add more later."
          >
            <select value={seeds} onChange={({ target }) => setSeeds(Number(target.value))}>
              {countsUpTo(MAX_SEEDS).map((count) => (
                <option key={count}>{count}</option>
              ))}
            </select>
          </Field>
          <Field
            label="Score on"
            hint="Cross-validation tests every weld once, at the cost of a run for each fold. Use it when you have few welds."
          >
            <select value={folds} onChange={({ target }) => setFolds(Number(target.value))}>
              <option value={0}>The test welds</option>
              {countsUpTo(MAX_FOLDS)
                .slice(1)
                .map((count) => (
                  <option key={count} value={count}>
                    Every weld: cross-validation in {count} folds
                  </option>
                ))}
            </select>
          </Field>
        </div>
        <MergeClasses onChange={setMerge} />
        <div className={styles.columns}>
          <StudyTextFields />
        </div>
        <ErrorNotice error={snapshot.error} />
        <div className={styles.launch}>
          <span role="status" className="push-right">
            {chosen.length > 0 ? describePlan(order, secondsPerRun) : "Choose at least one recipe"}
          </span>
          <Button
            type="submit"
            variant="primary"
            disabled={chosen.length === 0}
            busy={snapshot.isPending}
          >
            Review the split…
          </Button>
        </div>
      </Form>
      {snapshot.data && (
        <SplitDialog
          taken={snapshot.data}
          order={{ ...order, ...texts }}
          secondsPerRun={secondsPerRun}
          onClose={() => snapshot.reset()}
        />
      )}
    </>
  );
}
