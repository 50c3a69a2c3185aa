# Written by `tegate-hooks install --ci github`. Make the job "tegate" a required check.
name: tegate

# pull_request_target takes this file and the gate from the trusted side, so a pull request cannot change its judge.
# It is safe only while no step checks out or runs the pull request's code: add none.
on:
  pull_request_target:
    types: [opened, reopened, synchronize, edited]

permissions:
  contents: read

jobs:
  tegate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      BASE_REF: ${{ github.event.pull_request.base.ref }}
      HEAD_SHA: ${{ github.event.pull_request.head.sha }}
    steps:
      - name: Get the trusted side
        uses: actions/checkout@v5
        with:
          fetch-depth: 0
          sparse-checkout: .github

      - name: Unpack the gate
        run: tar -xzf .github/tegate-hooks.tgz -C "$RUNNER_TEMP"

      - name: Fetch the head of the pull request, without checking it out
        run: git fetch --quiet --no-tags origin "$HEAD_SHA"

      - name: Fetch the records, without their history
        # Git fails a shallow fetch that matches nothing; verify reports any real failure.
        run: git fetch --quiet --no-tags --depth=1 origin '+refs/notes/tegate*:refs/tegate/remotes/origin/tegate*' || true

      - name: Fetch the records of a fork, which count only if a trusted key signed them
        if: github.event.pull_request.head.repo.full_name != github.repository
        env:
          FORK_URL: ${{ github.event.pull_request.head.repo.clone_url }}
        run: |
          git fetch --quiet --no-tags -- "$FORK_URL" '+refs/notes/tegate*:refs/tegate/remotes/pull-request/tegate*' ||
            echo "::warning::The records of the fork could not be fetched."

      - name: Verify
        run: |
          gate=$RUNNER_TEMP/tegate-hooks/dist/lib/main.cjs
          range="refs/remotes/origin/$BASE_REF..$HEAD_SHA"
          # Titles and findings are other people's text, and must not act as workflow commands.
          echo "::stop-commands::$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
          node "$gate" verify "$range" --trust-protected --format md >>"$GITHUB_STEP_SUMMARY" || true
          node "$gate" verify "$range" --trust-protected
