import { useState } from "react";

import styles from "./Crop.module.css";
import { queryString } from "./query";

// As the server cuts them.
const CROP_SPAN = 2;
const LEAST_CROP_PX = 48;

export interface Outline {
  box: { x: number; y: number; width: number; height: number };
  colour: string;
  isDashed?: boolean;
}

interface CropProps extends Outline {
  of: { film: number; picture_version: string; snapshot?: number };
  /** Which picture, and how it is shown. */
  view: { picture?: string; stretch?: boolean; polarity?: "black" | "white" };
  /** Another box to take in and outline. */
  second?: Outline;
}

/** A square of a picture round a box, with the box outlined. */
export function Crop({ of, view, second, ...first }: CropProps) {
  const outlines = second ? [first, second] : [first];
  const { x, y, width, height } = second ? enclosing(first.box, second.box) : first.box;
  const { snapshot, picture_version: v } = of;
  const query = queryString({ x, y, width, height, ...view, snapshot, v });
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
          {outlines.map(({ box, colour, isDashed }, index) => (
            <span
              key={index}
              className={styles.outline}
              style={{
                left: `${50 + (100 * (box.x - x - width / 2)) / side}%`,
                top: `${50 + (100 * (box.y - y - height / 2)) / side}%`,
                width: `${(100 * box.width) / side}%`,
                height: `${(100 * box.height) / side}%`,
                outline: `1px ${isDashed ? "dashed" : "solid"} ${colour}`,
              }}
            />
          ))}
        </>
      )}
    </span>
  );
}

function enclosing(a: Outline["box"], b: Outline["box"]): Outline["box"] {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}
