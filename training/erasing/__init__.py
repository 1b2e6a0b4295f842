"""The recipes for the two networks of `erase`: `mask` and `fill`."""
