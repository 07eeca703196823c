name: talklint

on: [push, pull_request]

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
          persist-credentials: false
<<steps>>
        with:
          # Only what this change adds fails the gate. Remove `since` to report old faults too.
          since: >-
            ${{ github.event.pull_request.base.sha
            || (!github.event.created && !github.event.forced && github.event.before)
            || (github.ref_name != github.event.repository.default_branch
            && format('origin/{0}', github.event.repository.default_branch))
            || '' }}
