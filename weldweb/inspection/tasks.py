from weldweb.inspection.batches import print_report

__all__ = ["print_report"]
