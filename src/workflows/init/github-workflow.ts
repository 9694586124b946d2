import { ACCEPT_LINES, OUTPUT_FOLDER } from './starter';

/** Turns an error that is printed for people, with its next step on the line below, into a GitHub annotation. */
const ANNOTATE_ERRORS = String.raw`sed -E '/^::/b; /(^|: )error \[[a-z0-9-]+\] /{N; s/%/%25/g; s/\n */%0A/; s/^/::error::/}'`;

/** Begins the workflow's comment. A report that another workflow posts lacks it. */
const COMMENT_MARKER = '<!-- .github/workflows/cozystack.yml -->';

/**
 * A new project's workflow. What a pull request says reaches the shell only as a variable, and the job that runs the
 * pull request's code has no token that can write.
 */
export const GITHUB_WORKFLOW = `name: Cozystack

on:
  push:
    branches: [main]
  pull_request:
    # An edit of the description can accept a destructive change.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      # Check and Diff run Cozystack's charts, which they fetch from its registry. For a copy, add --source NAME=DIR.
      RENDER: --render
    outputs:
      report: \${{ steps.diff.outputs.report }}
    steps:
      - uses: actions/checkout@v4
        with:
          # A pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: azure/setup-helm@v4
        with:
          # The Helm inside Cozystack's Flux. Helm 4.2 renders some charts differently.
          version: v4.1.1
      - name: Install
        run: npm ci
      # Check comes first, because an error stops the job, and Check can show it beside its line.
      - name: Check
        run: |
          set -o pipefail
          # shellcheck disable=SC2086 # RENDER can hold several flags.
          npm run check -- $RENDER --format github 2>&1 | ${ANNOTATE_ERRORS}
      - name: Synthesize
        run: |
          set -o pipefail
          npm run synth 2>&1 | ${ANNOTATE_ERRORS}
          if [ -n "$(git status --porcelain -- ${OUTPUT_FOLDER})" ]; then
            git status --short -- ${OUTPUT_FOLDER}
            echo "::error::${OUTPUT_FOLDER}/ is out of date. Run npm run synth, and commit the result."
            exit 1
          fi
      - name: Diff
        id: diff
        if: github.event_name == 'pull_request'
        env:
          DESCRIPTION: \${{ github.event.pull_request.body }}
        run: |
          set -o pipefail
          # A line "Accept: ID" in the description accepts the destructive change with that identifier.
          mapfile -t accepted < <(${ACCEPT_LINES} <<<"$DESCRIPTION")
          report="$RUNNER_TEMP/report.md" status=0
          # shellcheck disable=SC2086 # RENDER can hold several flags.
          npm run --silent diff -- $RENDER --base HEAD^1 --allow-empty --format markdown "\${accepted[@]}" 2>&1 >"$report" |
            ${ANNOTATE_ERRORS} || status=$?
          [ -s "$report" ] || echo "The diff failed. The log of the run says why." >"$report"
          cat "$report" >>"$GITHUB_STEP_SUMMARY"
          echo "report=$(gzip <"$report" | base64 --wrap=0)" >>"$GITHUB_OUTPUT"
          [ "$status" != 3 ] || echo "::error::A destructive change is not accepted. The summary of the run shows it."
          exit "$status"
      - name: Test
        run: npm test

  comment:
    needs: review
    # A fork's pull request gets no token that can comment. Its report is in the summary of the run.
    if: >-
      !cancelled() && needs.review.outputs.report != ''
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - name: Post the diff
        env:
          GH_TOKEN: \${{ github.token }}
          GH_REPO: \${{ github.repository }}
          NUMBER: \${{ github.event.pull_request.number }}
          REPORT: \${{ needs.review.outputs.report }}
        run: |
          marker='${COMMENT_MARKER}' comment="$RUNNER_TEMP/comment.md"
          echo "$marker" >"$comment"
          base64 --decode <<<"$REPORT" | gunzip >>"$comment"
          # Every workflow comments as github-actions[bot], and anyone can quote the marker, so both must match.
          ours=".[] | select(.user.login == \\"github-actions[bot]\\" and (.body | startswith(\\"$marker\\"))) | .id"
          ids=$(gh api --paginate "repos/$GH_REPO/issues/$NUMBER/comments" --jq "$ours")
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$(tail -n 1 <<<"$ids")" --field "body=@$comment"
          else
            gh api --silent --method POST "repos/$GH_REPO/issues/$NUMBER/comments" --field "body=@$comment"
          fi
`;
