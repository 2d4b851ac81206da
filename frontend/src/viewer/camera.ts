import { clamp, type Point, type Rect, type Size } from "./geometry";

/** The film point at the middle of a pane, and the pane's CSS pixels per film pixel. */
export interface Camera extends Point {
  scale: number;
}

const MAX_SCALE = 48;
const FIT_MARGIN_PX = 8;

export function fitted(film: Size, pane: Size): Camera {
  const room = (side: number) => Math.max(side - 2 * FIT_MARGIN_PX, 1);
  const scale = Math.min(room(pane.width) / film.width, room(pane.height) / film.height, MAX_SCALE);
  return { x: film.width / 2, y: film.height / 2, scale };
}

export function toFilm(camera: Camera, pane: Size, point: Point): Point {
  return {
    x: camera.x + (point.x - pane.width / 2) / camera.scale,
    y: camera.y + (point.y - pane.height / 2) / camera.scale,
  };
}

export function toPane(camera: Camera, pane: Size, point: Point): Point {
  return {
    x: (point.x - camera.x) * camera.scale + pane.width / 2,
    y: (point.y - camera.y) * camera.scale + pane.height / 2,
  };
}

export function rectToPane(camera: Camera, pane: Size, rect: Rect): Rect {
  const { x, y } = toPane(camera, pane, rect);
  return { x, y, width: rect.width * camera.scale, height: rect.height * camera.scale };
}

/** The part of the film's plane that a pane covers. It may reach past the film. */
export function visibleRect(camera: Camera, pane: Size): Rect {
  const { x, y } = toFilm(camera, pane, { x: 0, y: 0 });
  return { x, y, width: pane.width / camera.scale, height: pane.height / camera.scale };
}

/** Zooms while the film point `anchor` stays where it is in the pane. */
export function zoomed(camera: Camera, scale: number, anchor: Point): Camera {
  const ratio = camera.scale / scale;
  return {
    x: anchor.x + (camera.x - anchor.x) * ratio,
    y: anchor.y + (camera.y - anchor.y) * ratio,
    scale,
  };
}

export function allowedScale(scale: number, film: Size, pane: Size): number {
  return clamp(scale, Math.min(fitted(film, pane).scale, 1) / 2, MAX_SCALE);
}

/** Stops the film from being pushed out of the pane, where it would be hard to find again. */
export function keptInSight(camera: Camera, film: Size, pane: Size): Camera {
  const reach = (side: number) => (0.4 * side) / camera.scale;
  return {
    x: clamp(camera.x, -reach(pane.width), film.width + reach(pane.width)),
    y: clamp(camera.y, -reach(pane.height), film.height + reach(pane.height)),
    scale: camera.scale,
  };
}
