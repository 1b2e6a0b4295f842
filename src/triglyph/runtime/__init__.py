"""What runs the numbers: Numba kernels and ONNX networks."""
