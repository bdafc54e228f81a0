"""What each entry changes in the read models. No I/O."""
