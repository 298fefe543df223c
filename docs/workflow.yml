# Save this as .github/workflows/ripple.yml. For each pull request it marks the lines that the change
# has broken, keeps one comment up to date with its verdict and impact, and runs the tests that reach it.
# On the main branch it records what each test runs, which makes those fewer.
name: ripple

on:
  pull_request:
  push:
    branches: [main] # a pull request can restore only its own cache, or that of its base

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: ripple-${{ github.ref }}
  cancel-in-progress: true

env:
  RIPPLE_PACKAGE: "@example/ripple@1" # the name under which your release is published
  TEST_COMMAND: pytest # which runs your whole suite

jobs:
  impact:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the merge base must be in the clone
          persist-credentials: false

      - uses: actions/cache@v4
        with:
          path: ~/.cache/ripple
          key: ripple-${{ github.sha }}
          restore-keys: ripple-

      - uses: actions/cache/restore@v4
        id: record
        if: github.event_name == 'pull_request'
        with:
          path: ~/ripple.record
          key: record-${{ github.event.pull_request.base.sha }}
          restore-keys: record-

      # Install your project's own dependencies here, and name its language below.
      - name: Install ripple and index
        run: |
          npm install --global "$RIPPLE_PACKAGE"
          ripple install python
          ripple index

      - name: Record the whole suite
        if: github.event_name == 'push'
        run: |
          ripple learn -- sh -c "$TEST_COMMAND"
          ripple learn --to ~/ripple.record

      - uses: actions/cache/save@v4
        if: github.event_name == 'push'
        with:
          path: ~/ripple.record
          key: record-${{ github.sha }}

      - name: Use the main branch's record
        if: steps.record.outputs.cache-matched-key
        continue-on-error: true # without it, more tests are run
        run: ripple learn --from ~/ripple.record

      - name: Check what the change has broken
        if: github.event_name == 'pull_request'
        run: ripple check --ref "origin/$GITHUB_BASE_REF..." --format github

      # A pull request from a fork has no token that may write.
      - name: Comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          ripple impact --ref "origin/$GITHUB_BASE_REF..." --tests --format markdown > "$RUNNER_TEMP/impact.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          own='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- ripple -->"))) | .id'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$own" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/impact.md"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/impact.md"
          fi

      - name: Run the tests that reach the change
        if: github.event_name == 'pull_request'
        shell: bash # which fails if either end of a pipe does
        run: ripple impact --ref "origin/$GITHUB_BASE_REF..." --format commands | sh
