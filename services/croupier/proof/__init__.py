"""What keeps cards secret and makes the log provable: keys, the shuffle, seals, commitments and the chain."""
