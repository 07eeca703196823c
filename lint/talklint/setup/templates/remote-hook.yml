- repo: <<url>>
  rev: "<<revision>>"
  hooks:
    - id: talklint
