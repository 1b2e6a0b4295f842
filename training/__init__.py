"""The recipes that rebuild the shipped models."""
