import { allowedScale, fitted, keptInSight, visibleRect, zoomed, type Camera } from "./camera";
import { centreOf, contains, type Point, type Rect, type Size } from "./geometry";
import { Observable } from "./observable";
import { adjustmentFor, autoWindow, type Adjustment, type GreyWindow } from "./tone";

export const NO_ADJUSTMENT: Adjustment = { brightness: 0, contrast: 0 };

/** A revealed box fills at most this share of the pane, so that the weld around it shows too. */
const REVEALED_SHARE = 0.6;
const REVEALED_SCALE = 3;

/** Adds the sample values that a pane shows within `area` to a histogram. */
export type Sampler = (area: Rect, counts: Uint32Array) => void;

/** How one film is being looked at. Panes that share a view are linked; they are of one size. */
export class View {
  readonly camera: Observable<Camera>;
  /** The film point under the pointer. */
  readonly cursor = new Observable<Point | null>(null);
  readonly adjustment = new Observable(NO_ADJUSTMENT);
  readonly overlaysShown = new Observable(true);
  readonly samplers = new Set<Sampler>();
  #pane: Size = { width: 1, height: 1 };
  #followsPane = true;

  constructor(
    readonly film: Size,
    public ownWindow: GreyWindow,
  ) {
    this.camera = new Observable(fitted(film, this.#pane));
  }

  get pane(): Size {
    return this.#pane;
  }

  /** True until the user zooms or pans: the film is then refitted whenever the pane changes. */
  get isFitted(): boolean {
    return this.#followsPane;
  }

  setOwnWindow(window: GreyWindow): void {
    this.ownWindow = window;
    this.adjustment.set({ ...NO_ADJUSTMENT });
  }

  resize(pane: Size): void {
    this.#pane = pane;
    if (this.#followsPane) this.fit();
    else this.moveTo(this.camera.get());
  }

  fit(): void {
    this.#followsPane = true;
    this.camera.set(fitted(this.film, this.#pane));
  }

  /** For before any pane has been measured: `resize` then brings the camera within bounds. */
  startAt(camera: Camera): void {
    this.#followsPane = false;
    this.camera.set(camera);
  }

  moveTo(camera: Camera): void {
    this.#followsPane = false;
    const scale = allowedScale(camera.scale, this.film, this.#pane);
    this.camera.set(keptInSight({ ...camera, scale }, this.film, this.#pane));
  }

  /** Drags the film by a distance in CSS pixels. */
  panBy(dx: number, dy: number): void {
    const { x, y, scale } = this.camera.get();
    this.moveTo({ x: x - dx / scale, y: y - dy / scale, scale });
  }

  /** Zooms about `anchor`: by default the pointer, or else the middle of the pane. */
  zoomTo(scale: number, anchor: Point = this.cursor.get() ?? this.camera.get()): void {
    this.moveTo(zoomed(this.camera.get(), allowedScale(scale, this.film, this.#pane), anchor));
  }

  zoomBy(factor: number, anchor?: Point): void {
    this.zoomTo(this.camera.get().scale * factor, anchor);
  }

  /** Centres a box, large enough to judge it. */
  reveal(box: Rect): void {
    const scale = Math.min(
      Math.max(this.camera.get().scale, REVEALED_SCALE),
      (REVEALED_SHARE * this.#pane.width) / box.width,
      (REVEALED_SHARE * this.#pane.height) / box.height,
    );
    this.moveTo({ ...centreOf(box), scale });
  }

  /** Pans, without zooming, if a box's middle is out of sight. */
  keepInSight(box: Rect): void {
    const camera = this.camera.get();
    if (!contains(visibleRect(camera, this.#pane), centreOf(box))) {
      this.moveTo({ ...centreOf(box), scale: camera.scale });
    }
  }

  /** Sets one window for all panes, so that they stay comparable. */
  autoWindow(area: Rect = visibleRect(this.camera.get(), this.#pane)): void {
    const counts = new Uint32Array(2 ** 16);
    for (const sample of this.samplers) sample(area, counts);
    const wanted = autoWindow(counts);
    if (wanted) this.adjustment.set(adjustmentFor(this.ownWindow, wanted));
  }
}
