import { useState } from "react";

import styles from "./Crop.module.css";
import { queryString } from "./query";

// As the server cuts them.
const CROP_SPAN = 2;
const LEAST_CROP_PX = 48;

interface CropProps {
  of: { film: number; picture_version: string };
  box: { x: number; y: number; width: number; height: number };
  /** Which picture, and how it is shown. */
  view: { picture?: string; stretch?: boolean; polarity?: "black" | "white" };
  colour: string;
  isDashed?: boolean;
}

/** A square of a picture round a box, with the box outlined. */
export function Crop({ of, box, view, colour, isDashed }: CropProps) {
  const { x, y, width, height } = box;
  const query = queryString({ x, y, width, height, ...view, v: of.picture_version });
  const url = `/api/films/${of.film}/crop${query}`;
  const [failedUrl, setFailedUrl] = useState<string>();
  const side = Math.max(CROP_SPAN * Math.max(width, height), LEAST_CROP_PX);
  return (
    <span className={styles.crop}>
      {failedUrl === url ? (
        <span className="muted small">No picture</span>
      ) : (
        <>
          <img
            src={url}
            alt=""
            loading="lazy"
            draggable={false}
            onError={() => setFailedUrl(url)}
          />
          <span
            className={styles.outline}
            style={{
              width: `${(100 * width) / side}%`,
              height: `${(100 * height) / side}%`,
              outline: `1px ${isDashed ? "dashed" : "solid"} ${colour}`,
            }}
          />
        </>
      )}
    </span>
  );
}
