"""The record's checks. Each is named after its rule."""
