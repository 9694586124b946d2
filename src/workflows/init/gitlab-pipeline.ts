import { ACCEPT_LINES, OUTPUT_FOLDER } from './starter';

/** Begins the pipeline's note. A report that another pipeline posts lacks it. */
const NOTE_MARKER = '<!-- .gitlab-ci.yml: cozystack -->';

/** A new project's pipeline. What a merge request says reaches the shell only as a variable. */
export const GITLAB_PIPELINE = `workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

stages: [review, note]

default:
  image: node:22

review:
  stage: review
  variables:
    # The diff reads the commit on which the merge request builds.
    GIT_DEPTH: "0"
    # Check and diff run Cozystack's charts, which they fetch from its registry. For a copy, add --source NAME=DIR.
    RENDER: --render
    # The Helm inside Cozystack's Flux. Helm 4.2 renders some charts differently.
    HELM_VERSION: v4.1.1
  before_script:
    - |
      platform="linux-$(dpkg --print-architecture)"
      curl -fsSL "https://get.helm.sh/helm-$HELM_VERSION-$platform.tar.gz" |
        tar -xz -C /usr/local/bin --strip-components=1 "$platform/helm"
    - npm ci
  script:
    # The check comes first, because an error stops the job, and the merge request can show it beside its line.
    - |
      # shellcheck disable=SC2086 # RENDER can hold several flags.
      npm run --silent check -- $RENDER --format gitlab >gl-code-quality-report.json ||
        { cat gl-code-quality-report.json; exit 1; }
    - |
      npm run synth
      if [ -n "$(git status --porcelain -- ${OUTPUT_FOLDER})" ]; then
        git status --short -- ${OUTPUT_FOLDER}
        echo "${OUTPUT_FOLDER}/ is out of date. Run npm run synth, and commit the result."
        exit 1
      fi
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ]; then
        description=$CI_MERGE_REQUEST_DESCRIPTION status=0
        # GitLab cuts a long description, and a cut identifier could name another change.
        [ "$CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED" != true ] || description=$(sed '$d' <<<"$description")
        # A line "Accept: ID" in the description accepts the destructive change with that identifier.
        mapfile -t accepted < <(${ACCEPT_LINES} <<<"$description")
        # Only a merged results pipeline has the first of these.
        base=\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
        # shellcheck disable=SC2086 # RENDER can hold several flags.
        npm run --silent diff -- $RENDER --base "$base" --allow-empty --format markdown "\${accepted[@]}" >review.md || status=$?
        cat review.md
        [ "$status" != 3 ] || echo "A destructive change is not accepted."
        [ "$status" = 0 ] || exit "$status"
      fi
    - npm test
  artifacts:
    when: always
    paths: [review.md]
    reports:
      codequality: gl-code-quality-report.json

note:
  stage: note
  rules:
    # A job's own token cannot write notes. Set this CI/CD variable to a project access token with the scope api.
    - if: $CI_MERGE_REQUEST_IID && $REVIEW_NOTE_TOKEN
      when: always
  variables:
    # This job runs none of the project's code.
    GIT_STRATEGY: none
  script:
    - |
      node --input-type=module <<'SCRIPT'
      import { existsSync, readFileSync, rmSync } from "node:fs";
      const { CI_API_V4_URL, CI_MERGE_REQUEST_PROJECT_ID, CI_MERGE_REQUEST_IID, REVIEW_NOTE_TOKEN } = process.env;
      async function call(method, path, body) {
        const headers = { "PRIVATE-TOKEN": REVIEW_NOTE_TOKEN, "Content-Type": "application/json" };
        const response = await fetch(CI_API_V4_URL + path, { method, headers, body: body && JSON.stringify({ body }) });
        if (!response.ok) throw new Error(\`GitLab answered \${method} \${path} with \${response.status}\`);
        return response.json();
      }
      const marker = "${NOTE_MARKER}";
      const report = existsSync("review.md") ? readFileSync("review.md", "utf8") : "";
      // A runner may keep this folder, and a later pipeline must not post this report.
      rmSync("review.md", { force: true });
      const notes = \`/projects/\${CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/\${CI_MERGE_REQUEST_IID}/notes\`;
      const user = await call("GET", "/user");
      let own;
      for (let page = 1; !own; page++) {
        const found = await call("GET", \`\${notes}?per_page=100&page=\${page}\`);
        if (found.length === 0) break;
        // Anyone can quote the marker, so the author must match too.
        own = found.find((note) => note.author.id === user.id && note.body.startsWith(marker));
      }
      const body = \`\${marker}\\n\${report || "The review failed. The log of the pipeline says why."}\`;
      await (own ? call("PUT", \`\${notes}/\${own.id}\`, body) : call("POST", notes, body));
      SCRIPT
`;
