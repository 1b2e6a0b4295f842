"""The recipe of the reader, `models/reader.onnx`. `docs/reader-card.md` says how to run it."""
