"""The table decider: seats, the button, clocks, and one hand after another. No I/O, no clock, no keys."""
