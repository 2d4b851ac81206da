"""The built-in recipes. Each module has a function of its own name, which the registry finds."""
