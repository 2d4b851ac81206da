import { classColour } from "./classColour";
import styles from "./ClassName.module.css";

/** A class's name beside the colour of its boxes. */
export function ClassName({ index, name }: { index: number; name: string }) {
  return (
    <>
      <span className={styles.swatch} style={{ borderColor: classColour(index) }} />
      {name}
    </>
  );
}
