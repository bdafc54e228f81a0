"""PHH, the TOML format of the University of Toronto Computer Poker Research Group."""
