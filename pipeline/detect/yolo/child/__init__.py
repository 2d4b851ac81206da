"""The child process: the only code that imports torch and Ultralytics."""
