class InputError(Exception):
    """Something a user gave us can't be used. The message names the cause, in their terms."""
