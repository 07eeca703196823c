- id: talklint
  name: talklint
  description: Check persona inboxes and Mengdie discussion records
  entry: talklint check --skip-unknown
  language: python
  types: [markdown]
  require_serial: true
