"""`talklint ding`: sending, answering and escalating."""
