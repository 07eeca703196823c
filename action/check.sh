#!/usr/bin/env bash
# The check step of action.yml. Its inputs come from the environment, so that none is read as shell code.
set -u

# A venv keeps its commands in bin, or on Windows in Scripts. With -I, Python imports nothing from the checked repository.
for folder in bin Scripts; do
    [[ -d "$RUNNER_TEMP/talklint/$folder" ]] && talklint=("$RUNNER_TEMP/talklint/$folder/python" -I -m talklint)
done

since=${INPUT_SINCE:-}
if [[ "$since" == auto ]]; then
    since=$(bash "$(dirname "$0")/base.sh") || exit 2
fi

paths=()
only_folders=true
while IFS= read -r path; do
    [[ -z "$path" ]] && continue
    paths+=("$path")
    [[ -d "$path" ]] || only_folders=false
done <<< "${INPUT_PATHS:-.}"

# What the check and the report both take
shared=()
[[ -n "${INPUT_CONFIG:-}" ]] && shared+=("--config=$INPUT_CONFIG")
[[ "${INPUT_NO_SUPPRESS:-}" == true ]] && shared+=(--no-suppress)
shared+=(-- "${paths[@]}")

options=(--format github --also markdown "$GITHUB_STEP_SUMMARY")
[[ -n "${INPUT_SARIF:-}" ]] && options+=(--also sarif "$INPUT_SARIF")
[[ -n "$since" ]] && options+=("--since=$since")
[[ "${INPUT_STRICT:-}" == true ]] && options+=(--strict)
# A folder with no inbox or record yet passes. A named file that talklint doesn't know still fails.
[[ "$only_folders" == true ]] && options+=(--skip-unknown)

"${talklint[@]}" check "${options[@]}" "${shared[@]}"
status=$?
if [[ -n "${INPUT_REPORT:-}" ]]; then
    "${talklint[@]}" report --output "$RUNNER_TEMP/talklint-report.html" "${shared[@]}"
fi
exit "$status"
