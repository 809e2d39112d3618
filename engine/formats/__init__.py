"""Readers of the files that people bring. `engine.formats.reading.read` is the way in."""

EXPORT_NAME = "companion.jsonl"
EXPORT_VERSION = 2
