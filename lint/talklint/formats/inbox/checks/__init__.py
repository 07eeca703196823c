"""The inbox's checks. Each is named after its rule."""
