"""The REST API: what all endpoints share, and then a folder for each app.

Each view parses, calls one service and answers.
"""
