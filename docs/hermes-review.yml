# Copy this file to .github/workflows/, fill in HDESK_GIT_URL below, and set, under
# Settings > Secrets and variables > Actions:
#   variables  LLM_BASE_URL, LLM_MODEL
#   secret     LLM_API_KEY
name: Hermes review

on:
  pull_request:
    types: [opened, synchronize, ready_for_review, reopened]
  schedule:
    - cron: "17 */2 * * *"
  workflow_dispatch:
    inputs:
      pull:
        description: The number of a pull request, merged ones too. Leave empty for all open ones.
        type: string
        required: false

# Written here because a pull request from a fork gets no repository variables.
env:
  # The git URL of Hermes Desk, and the branch or tag to install.
  HDESK_GIT_URL: ""
  HDESK_REF: HEAD

permissions: {}

# A run is never cancelled halfway through posting; a newer one waits for it.
concurrency:
  group: hermes-review-${{ github.event.pull_request.number || inputs.pull || 'sweep' }}

jobs:
  review:
    if: ${{ !github.event.pull_request.draft }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write
      # With `commit_status: true` in .hermes.yml, add:
      # statuses: write
    env:
      PULL: ${{ github.event.pull_request.number || inputs.pull }}
      # GitHub gives these runs no secrets, no variables and a token that cannot post.
      RULES_ONLY: >-
        ${{ github.event_name == 'pull_request' &&
        (github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]') }}
      HDESK_DATA_DIR: ${{ github.workspace }}/hdesk-data
    # The pull request is read through the API. Its code is never checked out or run.
    steps:
      - name: Find the version of hdesk
        id: version
        run: |
          : "${HDESK_GIT_URL:?Fill in HDESK_GIT_URL at the top of this workflow}"
          commit=$(git ls-remote "$HDESK_GIT_URL" "$HDESK_REF" "$HDESK_REF^{}" | tail -n 1 | cut -f 1)
          echo "commit=${commit:?HDESK_REF names no branch or tag}" >> "$GITHUB_OUTPUT"

      - name: Restore hdesk
        id: binary
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/hdesk
          key: hdesk-${{ runner.os }}-${{ steps.version.outputs.commit }}

      - name: Build hdesk
        if: steps.binary.outputs.cache-hit != 'true'
        env:
          COMMIT: ${{ steps.version.outputs.commit }}
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --git "$HDESK_GIT_URL" --rev "$COMMIT" hdesk

      - name: Keep hdesk
        if: steps.binary.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/hdesk
          key: ${{ steps.binary.outputs.cache-primary-key }}

      # Only saves calls on unchanged files. What was posted is read from GitHub itself.
      - name: Restore the model's earlier answers
        id: answers
        if: env.PULL != ''
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.HDESK_DATA_DIR }}
          key: hdesk-data-${{ steps.version.outputs.commit }}-${{ env.PULL }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: hdesk-data-${{ steps.version.outputs.commit }}-${{ env.PULL }}-

      - name: Review with the rules only
        if: env.RULES_ONLY == 'true'
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: hdesk review pr "$GITHUB_REPOSITORY#$PULL" --no-model

      - name: Review and post
        if: env.RULES_ONLY != 'true'
        env:
          GITHUB_TOKEN: ${{ github.token }}
          LLM_BASE_URL: ${{ vars.LLM_BASE_URL }}
          LLM_MODEL: ${{ vars.LLM_MODEL }}
          LLM_API_KEY: ${{ secrets.LLM_API_KEY }}
        run: |
          : "${LLM_API_KEY:?Set the repository secret LLM_API_KEY}"
          if [ -n "$PULL" ]; then
            hdesk review pr "$GITHUB_REPOSITORY#$PULL" --post --require-model
          else
            # Findings belong to their pull requests; the sweep fails only if it could not finish.
            hdesk review open --repo "$GITHUB_REPOSITORY" --post --require-model --forks-by-rules || [ $? -eq 1 ]
          fi

      - name: Keep the model's answers
        if: ${{ !cancelled() && steps.answers.outcome == 'success' && env.RULES_ONLY != 'true' }}
        uses: actions/cache/save@v4
        with:
          path: ${{ env.HDESK_DATA_DIR }}
          key: ${{ steps.answers.outputs.cache-primary-key }}
