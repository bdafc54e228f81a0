"""Bots that open tables and tournaments and play them, as any backend would: for demos, load and tests."""
