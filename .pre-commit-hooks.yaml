- id: talklint
  name: talklint
  description: Check what a commit changes in persona inboxes, constitutions and Mengdie discussion records
  entry: talklint pre-commit
  language: python
  # talklint picks its own files, links and submodules too. A commit that only deletes a file passes no name.
  types: []
  always_run: true
  require_serial: true
