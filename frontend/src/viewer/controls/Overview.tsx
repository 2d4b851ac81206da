import type { PointerEvent } from "react";

import type { Film } from "../../api/types";
import { queryString } from "../../ui/query";
import { clamp } from "../geometry";
import styles from "../Room.module.css";
import { useObserved } from "../../ui/useObserved";
import type { View } from "../view";

const HEIGHT_PX = 32;
const MAX_WIDTH_PX = 180;

/** The whole film in small, with the part in sight framed. A click or a drag goes there. */
export function Overview({ view, film }: { view: View; film: Film }) {
  const camera = useObserved(view.camera);
  const area = view.visibleArea;
  const width = clamp((HEIGHT_PX * film.width) / film.height, HEIGHT_PX / 2, MAX_WIDTH_PX);
  const [across, down] = [width / film.width, HEIGHT_PX / film.height];
  const goTo = ({ currentTarget, clientX, clientY }: PointerEvent) => {
    const { left, top } = currentTarget.getBoundingClientRect();
    const x = clamp((clientX - left) / across, 0, film.width);
    view.moveTo({ x, y: clamp((clientY - top) / down, 0, film.height), scale: camera.scale });
  };
  return (
    <div
      className={styles.overview}
      style={{ width, height: HEIGHT_PX }}
      title="Overview: click or drag to go there"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        goTo(event);
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && goTo(event)
      }
    >
      <img
        src={`/api/films/${film.id}/thumbnail${queryString({ snapshot: film.snapshot, v: film.picture_version })}`}
        alt="Overview"
        draggable={false}
      />
      {area && (
        <span
          style={{
            left: area.x * across,
            top: area.y * down,
            width: area.width * across,
            height: area.height * down,
          }}
        />
      )}
    </div>
  );
}
