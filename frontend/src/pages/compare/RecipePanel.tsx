import { useQueryClient } from "@tanstack/react-query";
import { X } from "lucide-react";

import { api, byId, unwrap } from "../../api/client";
import { hasRole, useProject } from "../../api/project";
import type { Film, Recipe } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Notice } from "../../ui/Notice";
import { Histogram } from "../../viewer/instruments/Histogram";
import { problemWith, recipesQuery, usePictures } from "../../api/recipeQueries";
import room from "../../viewer/Room.module.css";
import { useSettledArea } from "../../viewer/useSettledArea";
import type { View } from "../../viewer/view";
import styles from "./Compare.module.css";
import { openingChannel, type PaneSetting } from "./settings";
import { type Parameters, type Tuning, zoomForPreview } from "./usePreview";

/** One of the paper's recipes has a slider if it has that many stages after the film itself. */
const SLIDERS = [
  { name: "clahe_clip", label: "CLAHE clip limit", stage: 1, min: 0.1, max: 10, step: 0.1 },
  { name: "clahe_grid", label: "CLAHE tiles a side", stage: 1, min: 1, max: 64, step: 1 },
  { name: "denoise_h", label: "Denoising strength", stage: 2, min: 0.5, max: 40, step: 0.5 },
  { name: "denoise_patch_px", label: "Patch, px", stage: 2, min: 3, max: 15, step: 2 },
  { name: "denoise_search_px", label: "Search, px", stage: 2, min: 5, max: 41, step: 2 },
  { name: "threshold", label: "Threshold", stage: 3, min: 0, max: 255, step: 0.5 },
] as const;
const RESIDUAL_SLIDERS = [
  { name: "background_px", label: "Widest defect, px", min: 32, max: 512, step: 8 },
] as const;

interface RecipePanelProps {
  film: Film;
  view: View;
  recipe: Recipe;
  tuning: Tuning;
  /** What the tuned pane shows. */
  setting: PaneSetting;
  onShow: (setting: PaneSetting) => void;
  onTune: (tuning: Tuning | null) => void;
}

/** One recipe taken apart: its stages, and its parameters to try out and save. */
export function RecipePanel(props: RecipePanelProps) {
  const { view, recipe, tuning, setting, onShow, onTune } = props;
  const project = useProject();
  const queryClient = useQueryClient();
  const parameters = tuning.draft ?? recipe.parameters;
  const sliders =
    recipe.parameters.method === "residual"
      ? RESIDUAL_SLIDERS
      : SLIDERS.filter(({ stage }) => stage < recipe.stages.length);

  const tryOut = (draft: Parameters) => {
    if (!tuning.draft) zoomForPreview(view);
    if (setting.recipe === "raw") onShow({ recipe: recipe.name, channel: null });
    onTune({ ...tuning, draft });
  };
  const save = async (name: string) => {
    const body = { name, parameters };
    const saved = await unwrap(
      api.POST("/api/projects/{id}/recipes", { ...byId(project.id), body }),
    );
    await queryClient.invalidateQueries(recipesQuery(project.id));
    onShow({ recipe: saved.name, channel: openingChannel(parameters.method) });
    onTune({ ...tuning, recipe: saved.name, draft: null });
  };

  return (
    <aside className={styles.panel} aria-label="Stages and parameters">
      <header>
        <h2 className="truncate">{recipe.name}</h2>
        <IconButton label="Close" onClick={() => onTune(null)}>
          <X />
        </IconButton>
      </header>
      <Stages {...props} />
      {sliders.length === 0 && <p className="muted">This recipe has no parameters.</p>}
      {sliders.map(({ name, label, min, max, step }) => (
        <label key={name} className={`${room.slider} ${styles.parameter}`}>
          <span>{label}</span>
          <input
            type="range"
            aria-label={label}
            {...{ min, step }}
            max={Math.max(max, recipe.parameters[name] ?? max)}
            value={parameters[name]}
            onChange={({ target }) => tryOut({ ...parameters, [name]: target.valueAsNumber })}
          />
          <span className="number">{parameters[name]}</span>
        </label>
      ))}
      {tuning.draft && (
        <div className="row">
          {hasRole(project, "labeller") && (
            <DialogButton
              variant="primary"
              dialog={(close) => (
                <FormDialog
                  title="Save as a new recipe"
                  submitLabel="Save"
                  onSubmit={(value) => save(value("name").trim())}
                  onClose={close}
                >
                  <Field
                    label="Name"
                    hint="Small letters, digits, dots and dashes. A saved recipe never changes, and every member can use it."
                  >
                    <input name="name" maxLength={40} required />
                  </Field>
                </FormDialog>
              )}
            >
              Save as a recipe…
            </DialogButton>
          )}
          <Button onClick={() => onTune({ ...tuning, draft: null })}>Reset</Button>
        </div>
      )}
    </aside>
  );
}

function Stages({ film, view, recipe, tuning, setting, onShow }: RecipePanelProps) {
  const area = useSettledArea(view);
  const pictures = usePictures(
    film,
    recipe.stages.map(({ picture }) => picture),
  );
  const problem = problemWith(pictures);
  return (
    <div className={styles.stages} role="group" aria-label="Stages">
      <p className="muted">
        {tuning.draft
          ? "Values in view, with the saved parameters"
          : "Values in view. Click a stage to see it."}
      </p>
      {problem && <Notice tone="danger">{problem}</Notice>}
      {recipe.stages.map(({ title, picture, channel }) => {
        const isShown = setting.recipe === picture && setting.channel === channel - 1;
        return (
          <button
            key={title}
            type="button"
            aria-label={title}
            aria-pressed={isShown}
            onClick={() =>
              onShow(
                isShown
                  ? { recipe: recipe.name, channel: null }
                  : { recipe: picture, channel: channel - 1 },
              )
            }
          >
            <Histogram
              {...{ title, film, picture }}
              channel={channel - 1}
              area={pictures.data?.ready.includes(picture) ? area : null}
            />
          </button>
        );
      })}
    </div>
  );
}
