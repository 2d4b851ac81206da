"""How much to train, and on what. Amounts are steps, so a busy machine gives the same model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    description: str
    estimated_seconds: float | None
    """One run on two idle cores. None where that is hours or more."""
    model: str
    """One of our networks, or the name of one of Ultralytics' yaml files."""
    tile_px: int
    batch: int
    epochs: int
    steps_per_epoch: int
    validation_tiles: int
    """Validation films are scored after each epoch until they add up to this many tiles."""
    learning_rate: float = 0.007
    resize_region: bool = False
    """Stretch the weld region to one tile, instead of cutting the film into many."""

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch


PRESETS: dict[str, Preset] = {
    "smoke": Preset(
        description="A few seconds of training, to check that everything runs.",
        estimated_seconds=15,
        model="weld-tiny",
        tile_px=128,
        batch=4,
        epochs=2,
        steps_per_epoch=20,
        validation_tiles=50,
    ),
    "demo": Preset(
        description="About three minutes without a GPU: enough to find the clearer defects.",
        estimated_seconds=180,
        model="weld-tiny",
        tile_px=128,
        batch=16,
        epochs=8,
        steps_per_epoch=120,
        validation_tiles=600,
    ),
    "quick": Preset(
        description="About nine minutes without a GPU: a small network on tiles of the films.",
        estimated_seconds=540,
        model="weld-small",
        tile_px=128,
        batch=16,
        epochs=12,
        steps_per_epoch=250,
        validation_tiles=2000,
    ),
    "thorough": Preset(
        description="A wider network on larger tiles, for a GPU or several hours without one.",
        estimated_seconds=None,
        model="weld-medium",
        tile_px=192,
        batch=16,
        epochs=40,
        steps_per_epoch=400,
        validation_tiles=5000,
        learning_rate=0.003,
    ),
    "paper": Preset(
        description="The paper's protocol: the weld region resized to 1280×1280. Needs a GPU.",
        estimated_seconds=None,
        model="yolov5s.yaml",
        tile_px=1280,
        batch=4,
        epochs=100,
        steps_per_epoch=100,
        validation_tiles=200,
        learning_rate=0.002,
        resize_region=True,
    ),
}
