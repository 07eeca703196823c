"""From files to findings: configuration, discovery, the rules in turn, and suppression."""
