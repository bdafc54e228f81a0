"""The projector: drives the folds of `views` from a room's entries, live or in a rebuild."""
