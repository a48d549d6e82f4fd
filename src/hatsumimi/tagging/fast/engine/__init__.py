"""Runs the networks' layers as vector instructions. `benchmarks/onnx_runtime.py` measures why it is not a library."""
