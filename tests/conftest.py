from hypothesis import settings

import triglyph  # noqa: F401  (first, because it turns ONNX Runtime's telemetry off)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
