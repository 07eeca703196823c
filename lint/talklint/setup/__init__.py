"""`talklint init`: CI, git and the agent, set up in a user's repository.

Each set-up keeps what its files hold, upgrades what an earlier release wrote, and changes nothing a second time.
"""
