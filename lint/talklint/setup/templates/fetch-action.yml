      - name: Fetch talklint
        env:
          REPOSITORY: <<url>>
          REVISION: "<<revision>>"
        # No commit can put a file in .git.
        run: |
          : "${REPOSITORY:?is not set, or is hidden from a fork. Run talklint init github --source URL@REVISION}"
          git clone --quiet -- "$REPOSITORY" .git/talklint
          git -C .git/talklint checkout --quiet "$REVISION"
      - uses: ./.git/talklint
