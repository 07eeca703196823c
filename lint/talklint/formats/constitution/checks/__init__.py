"""The checks. The function `version_gap` is the check of the rule `version-gap`."""
