"""What the engine, the table and the tournament have in common: events, refusals, time and money."""
