"""`talklint record`: keeping a discussion's record."""
