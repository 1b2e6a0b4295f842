"""The default model's stages."""
