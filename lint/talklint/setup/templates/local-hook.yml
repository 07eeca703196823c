- repo: local
  hooks:
    - id: talklint
      name: talklint
      entry: talklint check --skip-unknown
      language: system
      types: [markdown]
      require_serial: true
