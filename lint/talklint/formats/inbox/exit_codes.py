"""The exit codes of persona_ding.py, which its callers rely on."""

WRONG_USAGE = 2
UNSPAWNED = 3
NO_INBOX = 4
UNKNOWN_ID = 5
ALREADY_REPLIED = 6
