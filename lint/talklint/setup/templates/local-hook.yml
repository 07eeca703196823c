- repo: local
  hooks:
    - id: talklint
      name: talklint
      entry: talklint pre-commit
      language: system
      types: []
      always_run: true
      require_serial: true
