"""The SQL tables, and how they are reached and written, alike on SQLite and PostgreSQL."""
