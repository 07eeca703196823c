      - name: Fetch talklint
        env:
          REPOSITORY: <<url>>
          REVISION: "<<revision>>"
        run: |
          git clone --quiet -- "${REPOSITORY:?set the repository variable TALKLINT_REPOSITORY}" .talklint/action
          git -C .talklint/action checkout --quiet "$REVISION"
          echo '*' > .talklint/.gitignore
      - uses: ./.talklint/action
