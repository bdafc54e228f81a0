"""The read models: `folds` turn entries into rows, `store` keeps them in SQL, and `queries` read them."""
