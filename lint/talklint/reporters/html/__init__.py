"""`talklint report`: one self-contained page, for the person who reads the results."""
