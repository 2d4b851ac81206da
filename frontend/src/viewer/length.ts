/** A length on the film, in mm where the scale is known and in px where it is not. */
export function formatLength(px: number, mmPerPx: number | null | undefined): string {
  if (!mmPerPx) return `${Number(px.toFixed(1))} px`;
  const mm = px * mmPerPx;
  return `${mm.toFixed(mm < 10 ? 2 : 1)} mm`;
}

/** Such as "1.20 × 0.45 mm". */
export function formatSize(
  { width, height }: { width: number; height: number },
  mmPerPx: number | null | undefined,
): string {
  return `${formatLength(width, mmPerPx).split(" ")[0]} × ${formatLength(height, mmPerPx)}`;
}
