"""How the lines of a page belong together."""
