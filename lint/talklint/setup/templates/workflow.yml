name: talklint

on: [push, pull_request, merge_group]

permissions:
  contents: read

jobs:
  talklint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # `since` needs the history.
          fetch-depth: 0
          submodules: recursive
          # For private submodules, set this secret to a token that can read them and this repository.
          token: ${{ secrets.TALKLINT_TOKEN || github.token }}
          persist-credentials: false
<<steps>>
        with:
          # Only what this change adds fails the gate. Remove `since` to report old faults too.
          since: auto
