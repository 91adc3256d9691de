"""Compiles the JSON Schemas into C, the exported contract and the tool reference."""
