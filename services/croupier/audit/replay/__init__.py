"""Finds one hand in a log or an archive, and retells it."""
