"""Whether a conclusion holds only what was said."""
