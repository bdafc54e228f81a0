"""The wire: parses commands, writes and reads entries and other records, and generates `schemas/`."""
