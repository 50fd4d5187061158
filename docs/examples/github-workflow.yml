# Save as .github/workflows/gate.yml
name: Gate the agents

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# One build of a branch at a time, so that each starts from the evidence of the one before.
concurrency:
  group: tauglich-${{ github.ref }}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      TAUGLICH_HOME: ${{ github.workspace }}/.tauglich
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      # Install what your own tools need here too.
      - name: Install tauglich
        env:
          TAUGLICH_GIT_URL: ${{ vars.TAUGLICH_GIT_URL }}
        run: pip install "tauglich[mcp] @ git+${TAUGLICH_GIT_URL:?Set this repository variable}"

      - name: Restore approvals and evidence
        id: restore
        uses: actions/cache/restore@v6
        with:
          path: |
            .tauglich/approvals
            .tauglich/runs
          key: tauglich-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tauglich-

      - name: Gate
        env:
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
        run: tauglich gate --budget 5 --json > gate.json

      # Also after a refusal or a cancellation. Otherwise a second try could hide a failure.
      - name: Save approvals and evidence
        if: always() && steps.restore.outcome == 'success'
        uses: actions/cache/save@v6
        with:
          path: |
            .tauglich/approvals
            .tauglich/runs
          key: ${{ steps.restore.outputs.cache-primary-key }}

      - name: Report
        if: ${{ !cancelled() }}
        run: |
          { tauglich gate --status || true; } | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
          mapfile -t runs < <(jq -r '.agents[].runs[]' gate.json)
          if (( ${#runs[@]} )); then
            tauglich export "${runs[@]}" --format junit --output junit.xml
            tauglich export "${runs[@]}" --format markdown --output results.md
            { echo; cat results.md; } >> "$GITHUB_STEP_SUMMARY"
          fi

      - name: Compare with the base branch
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          tauglich diff --format markdown -- "$GITHUB_BASE_REF" HEAD > diff.md ||
            echo "tauglich has no diff for this build. Its log says why." > diff.md
          { echo; cat diff.md; } >> "$GITHUB_STEP_SUMMARY"

      - name: Publish the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: tauglich-${{ github.run_attempt }}
          path: |
            gate.json
            junit.xml
            results.md
            diff.md

  # A job of its own, so that your tools never run beside a token that can write.
  comment:
    needs: gate
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: tauglich-${{ github.run_attempt }}

      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file diff.md --edit-last --create-if-none
