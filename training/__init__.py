"""The recipes that rebuild the shipped models."""

import triglyph  # noqa: F401  (first, because it turns ONNX Runtime's telemetry off)
