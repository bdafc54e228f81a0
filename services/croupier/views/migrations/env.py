"""Alembic runs this, within the transaction that `migrate` hands it."""

from alembic import context

from croupier.views.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
