name: talklint
description: Check persona inboxes, constitutions and Mengdie discussion records, with annotations and a job summary
inputs:
  paths:
    description: Files or folders, one a line
    default: .
  since:
    description: Report only what this commit didn't have. `auto` is the base of the change. Needs a checkout with fetch-depth 0
    default: ""
  strict:
    description: Fail on warnings too
    default: "false"
  no-suppress:
    description: Disregard talklint-ignore comments
    default: "false"
  config:
    description: Use this configuration, and no nearer one
    default: ""
  sarif:
    description: Also write a SARIF report to this file
    default: ""
  report:
    description: Keep the HTML report as an artifact of this name, also when the check fails
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install talklint
      shell: bash
      # Python imports from the current folder and from PYTHONPATH. Neither may lead into the checked repository.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        unset PYTHONPATH
        "$PYTHON" -I -m venv "$RUNNER_TEMP/talklint"
        "$PYTHON" -I -m pip --python "$RUNNER_TEMP/talklint" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_NO_SUPPRESS: ${{ inputs.no-suppress }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_REPORT: ${{ inputs.report }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_REQUEST_BRANCH: ${{ github.event.pull_request.base.ref }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
        FETCH_TOKEN: ${{ github.token }}
        # Windows would look for git.exe in the checked repository first.
        NoDefaultCurrentDirectoryInExePath: "1"
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
    - name: Keep the report
      if: ${{ !cancelled() && inputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.report }}
        path: ${{ runner.temp }}/talklint-report.html
        if-no-files-found: warn
