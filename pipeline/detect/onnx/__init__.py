"""Detectors that come as ONNX files."""
