"""Run a stored network."""

import numpy as np
import onnxruntime

onnxruntime.disable_telemetry_events()  # in case the program imported it before `triglyph` could turn them off


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """A session that works on its caller's thread alone; threads share it and split the work between them."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every image size met
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def run(session: onnxruntime.InferenceSession, pixels: np.ndarray) -> np.ndarray:
    """From (height, width, planes) uint8 to (rows, columns, channels) uint8."""
    answer: np.ndarray = session.run(None, {"input": pixels[None]})[0][0]
    return answer
