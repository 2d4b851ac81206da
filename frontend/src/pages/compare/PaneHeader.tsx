import { SlidersHorizontal, X } from "lucide-react";

import type { Recipe } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import styles from "./Compare.module.css";
import { openingChannel, type PaneSetting, recipeOf } from "./settings";

const CHANNELS = [null, 0, 1, 2];

interface PaneHeaderProps {
  setting: PaneSetting;
  recipes: Recipe[];
  /** The names of those that can't be used. Choosing one shows why. */
  unavailable: string[];
  isTuned: boolean;
  onChange: (setting: PaneSetting) => void;
  onTune: () => void;
  onRemove?: () => void;
}

export function PaneHeader({
  setting,
  recipes,
  unavailable,
  isTuned,
  onChange,
  onTune,
  onRemove,
}: PaneHeaderProps) {
  const { recipe: name, channel } = setting;
  const recipe = recipes.find((recipe) => recipe.name === recipeOf(name));
  const isStage = name !== recipeOf(name);
  const stageTitle = recipe?.stages.find(({ picture }) => picture === name)?.title ?? name;
  const caption = channel === null ? recipe?.description : recipe?.channels[channel];
  const show = (chosen: string) => {
    const opening = openingChannel(recipes.find((each) => each.name === chosen));
    onChange({ recipe: chosen, channel: channel ?? opening });
  };
  return (
    <header>
      <select aria-label="Recipe" value={name} onChange={({ target }) => show(target.value)}>
        {isStage && <option value={name}>{`${recipeOf(name)}: ${stageTitle}`}</option>}
        {recipes.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
        {unavailable.length > 0 && (
          <optgroup label="Can't be used">
            {unavailable.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </optgroup>
        )}
      </select>
      {recipe && !isStage && (
        <div className={styles.channels} role="group" aria-label="Channel">
          <span aria-hidden>Channel</span>
          {CHANNELS.map((choice) => (
            <Button
              key={String(choice)}
              variant="quiet"
              aria-pressed={choice === channel}
              aria-label={choice === null ? "All channels" : `Channel ${choice + 1}`}
              title={
                choice === null ? "Channels 1, 2, 3 as red, green, blue" : recipe.channels[choice]
              }
              onClick={() => onChange({ ...setting, channel: choice })}
            >
              {choice === null ? "All" : choice + 1}
            </Button>
          ))}
        </div>
      )}
      <span className={`truncate ${styles.caption}`} title={isStage ? undefined : caption}>
        {!isStage && caption}
      </span>
      <IconButton
        label="Stages and parameters"
        aria-pressed={isTuned}
        disabled={!recipe}
        onClick={onTune}
      >
        <SlidersHorizontal />
      </IconButton>
      {onRemove && (
        <IconButton label="Close the pane" onClick={onRemove}>
          <X />
        </IconButton>
      )}
    </header>
  );
}
