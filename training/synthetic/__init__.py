"""Synthetic text in many scripts, with exact words, characters and stroke masks."""
