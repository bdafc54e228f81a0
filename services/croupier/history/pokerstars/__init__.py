"""The text that the PokerStars client saves, in English."""
