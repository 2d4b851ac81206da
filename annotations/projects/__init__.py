"""Projects, with their members and their classes of defect."""
