import { useProject } from "../../api/project";
import { Choice } from "../../ui/Field";

export type LabelsChoice = "keep" | "swap";

/** Asks what a flip should do to labels, as the form field `labels`. */
export function LabelsOnFlip() {
  const { classes } = useProject();
  const canSwap = ["black", "white"].every(
    (shade) => classes.filter(({ polarity }) => polarity === shade).length === 1,
  );
  if (!canSwap) {
    return (
      <p>
        <input type="hidden" name="labels" value="keep" />
        The labels will keep their classes, so check them afterwards. Black and white can be swapped
        for you only in a project with one class of each.
      </p>
    );
  }
  return (
    <fieldset>
      <legend>What should happen to the labels?</legend>
      <Choice
        type="radio"
        name="labels"
        value="swap"
        required
        label="Swap black and white"
        hint="The classes were chosen by how the defects look now."
      />
      <Choice
        type="radio"
        name="labels"
        value="keep"
        required
        label="Keep the classes"
        hint="The classes already say what the defects are on film."
      />
    </fieldset>
  );
}
