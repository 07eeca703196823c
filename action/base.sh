#!/usr/bin/env bash
# Print the base of the change that started this run, for --since. Print nothing if it has none.
# Branches get their full names, since a tag called origin/main would win over the branch.

if [[ -n "$PULL_REQUEST_BRANCH" && "$(git rev-parse HEAD)" == "$PULL_REQUEST_HEAD" ]]; then
    echo "refs/remotes/origin/$PULL_REQUEST_BRANCH"
elif [[ -n "$PULL_REQUEST_BRANCH" ]]; then
    # HEAD is GitHub's trial merge. The event's base.sha may be older than the commit that it was made on.
    echo "HEAD^1"
elif [[ -n "$QUEUE_BASE" ]]; then
    echo "$QUEUE_BASE"
elif [[ -n "$DEFAULT_BRANCH" && "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ]]; then
    echo "refs/remotes/origin/$DEFAULT_BRANCH"
elif [[ "$BEFORE_PUSH" == *[1-9a-f]* ]]; then
    # After a force push no branch holds the old commit, so the checkout lacks it. The checkout kept no token either.
    export GIT_TERMINAL_PROMPT=0
    helper="credential.$GITHUB_SERVER_URL.helper"
    answer='!f() { echo username=x-access-token; echo "password=$FETCH_TOKEN"; }; f'
    if ! git cat-file -e "$BEFORE_PUSH" 2> /dev/null &&
        ! git -c "$helper=" -c "$helper=$answer" fetch --quiet --no-recurse-submodules origin "$BEFORE_PUSH"; then
        echo "::error::talklint: this push replaced $BEFORE_PUSH, which can't be fetched, so the two can't be compared" >&2
        exit 2
    fi
    echo "$BEFORE_PUSH^{tree}"
fi
