"""Text handling that knows nothing of either format."""
