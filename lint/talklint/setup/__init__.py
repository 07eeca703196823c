"""`talklint init`: CI, git and the agent, set up in a user's repository."""
