"""Shrinking a shader for as long as it shows a fault."""
