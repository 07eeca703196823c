"""What lies around a file: other personas, other inboxes, persona skills."""
