"""The REST API: one module a resource. Each view parses, calls one service and answers."""
