"""`talklint report`: one self-contained page for the person who owns the agents."""
