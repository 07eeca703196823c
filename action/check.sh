#!/usr/bin/env bash
# The check step of action.yml. Its inputs come from the environment, so that none is read as shell code.
set -u

options=()
[[ -n "${INPUT_SINCE:-}" ]] && options+=("--since=$INPUT_SINCE")
[[ -n "${INPUT_CONFIG:-}" ]] && options+=("--config=$INPUT_CONFIG")
[[ "${INPUT_STRICT:-}" == true ]] && options+=(--strict)
[[ "${INPUT_NO_SUPPRESS:-}" == true ]] && options+=(--no-suppress)
options+=(--)
while IFS= read -r path; do
    [[ -n "$path" ]] && options+=("$path")
done <<< "${INPUT_PATHS:-.}"

# A venv keeps its commands in bin, or on Windows in Scripts.
for folder in bin Scripts; do
    [[ -d "$RUNNER_TEMP/talklint/$folder" ]] && talklint="$RUNNER_TEMP/talklint/$folder/talklint"
done

"$talklint" check --format github "${options[@]}"
status=$?
if ((status < 2)); then
    "$talklint" check --format markdown "${options[@]}" >> "$GITHUB_STEP_SUMMARY"
    [[ -n "${INPUT_SARIF:-}" ]] && "$talklint" check --format sarif "${options[@]}" > "$INPUT_SARIF"
fi
exit "$status"
