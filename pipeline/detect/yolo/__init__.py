"""YOLO with the GIoU loss. Only its `child` process imports torch."""
