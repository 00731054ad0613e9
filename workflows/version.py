"""The version, where it can be read without importlib.metadata, which is slow to import."""

VERSION = "0.2.0"
