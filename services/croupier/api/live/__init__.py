"""What comes straight from the log, because it cannot wait for the projector: feeds, tables and cards."""
