"""Bands, polygons, and the places that straighten a line."""
