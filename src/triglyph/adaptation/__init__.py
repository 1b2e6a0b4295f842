"""Adapt a model to a user's labelled images: tune its networks, refit its mixtures, and keep what scores best."""
