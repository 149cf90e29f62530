# GitHub, through its REST API: https://docs.github.com/rest
# Public repositories can be read without a key, 60 times an hour.
spec_version: 1
site:
  name: github
  title: GitHub
  base_url: https://api.github.com
  source_url: https://github.com

defaults:
  user_agent: itda
  headers:
    Accept: application/vnd.github+json

auth:
  - name: key
    kind: header
    header: Authorization
    prefix: "Bearer "
    value_from: store:github/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: Authorization
    prefix: "Bearer "
    value_from: store:github/api-key

x-shared:
  repo: &repo
    owner: {desc: the user or organisation that owns the repository}
    repo: {desc: the repository's name}
  issue: &issue
    <<: *repo
    number: {type: int, desc: the number of an issue or a pull request}
  pull: &pull
    <<: *repo
    number: {type: int, desc: the number of a pull request}
  this-issue: &this-issue {owner: "{{owner}}", repo: "{{repo}}", number: "{{number}}"}
  ref: &ref {desc: "a branch, a tag or a commit; the default branch if left out"}
  page: &page
    limit: {type: int, wire: per_page, default: 20, desc: "records per page, 100 at most"}
    page: {type: int, default: 1}
  paged: &paged {style: page, next: "header:link", send: {query: page}}
  counted: &counted {style: page, total: /total_count, send: {query: page}}
  searched: &searched {style: page, next: "header:link", total: /total_count, send: {query: page}}
  issues: &issues {format: json, required_pointers: [/0/number, /0/title]}
  one-issue: &one-issue {format: json, required_pointers: [/number, /title]}
  file: &file
    format: json
    required_pointers: [/path, /content]
    fails_when:
      - {pointer: /encoding, equals: none, message: "the file is larger than 1 MB, so GitHub leaves out its text"}
      - {pointer: /0/type, message: "that path is a folder, which list-files lists"}
      - {pointer: /type, equals: submodule, message: "that path is a submodule, which is a repository of its own"}
      - {pointer: /type, equals: symlink, message: that path is a link to something that is not a file in this repository}

models:
  repo-line: &repo-line
    repo: {path: full_name}
    description: {}
    language: {}
    stars: {path: stargazers_count, type: int}
    pushed_at: {}
  repo:
    <<: *repo-line
    topics: {}
    license: {path: license.spdx_id}
    homepage: {}
    default_branch: {}
    forks: {path: forks_count, type: int}
    open_issues: {path: open_issues_count, type: int}
    archived: {type: bool}
    private: {type: bool}
  issue-line: &issue-line
    number: {type: int}
    title: {}
    state: {}
    author: {path: user.login}
    labels: {path: labels.name}
    comments: {type: int}
    updated_at: {}
    url: {path: html_url}
  issue:
    <<: *issue-line
    assignees: {path: assignees.login}
    milestone: {path: milestone.title}
    created_at: {}
    body: {}
  comment:
    id: {type: int}
    author: {path: user.login}
    created_at: {}
    body: {}
  pull: &pull-line
    number: {type: int}
    title: {}
    state: {}
    draft: {type: bool}
    author: {path: user.login}
    head: {path: head.ref}
    base: {path: base.ref}
    merged_at: {}
    updated_at: {}
  whole-pull:
    <<: *pull-line
    mergeable: {type: bool}
    commit: {path: head.sha}
    labels: {path: labels.name}
    reviewers: {path: requested_reviewers.login}
    body: {}
    url: {path: html_url}
  review:
    id: {type: int}
    author: {path: user.login}
    state: {}
    submitted_at: {}
    body: {}
  review-comment:
    id: {type: int}
    review_id: {path: pull_request_review_id, type: int}
    reply_to: {path: in_reply_to_id, type: int}
    author: {path: user.login}
    path: {}
    line: {type: int}
    body: {}
  label:
    name: {}
    description: {}
  diff:
    path: {path: filename}
    status: {}
    diff: {path: patch}
  entry:
    path: {}
    type: {}
    size: {type: int}
  file:
    path: {}
    size: {type: int}
    text: {path: content, decode: base64}
  commit:
    sha: {}
    author: {path: commit.author.name}
    date: {path: commit.author.date}
    message: {path: commit.message}
  release:
    tag: {path: tag_name}
    name: {}
    prerelease: {type: bool}
    published_at: {}
    body: {}
  run:
    name: {}
    branch: {path: head_branch}
    status: {}
    conclusion: {}
    created_at: {}
    url: {path: html_url}
  allowance:
    limit: {type: int}
    remaining: {type: int}
    resets_at: {path: reset, type: int}
  user:
    id: {type: int}
    login: {}
    name: {}

operations:
  - name: search
    desc: Search repositories
    path: /search/repositories
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/search/search#search-repositories
    query:
      q: {required: true, desc: "words, and filters such as org:name, language:go or stars:>100"}
      sort: {enum: [stars, forks, updated], desc: best match if left out}
      <<: *page
    model: repo-line
    response: {format: json, extract_pointer: /items, required_pointers: [/0/full_name]}
    pagination: *searched

  - name: search-issues
    desc: Search issues or pull requests
    path: /search/issues
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/search/search#search-issues-and-pull-requests
    query:
      q: {required: true, desc: "is:issue or is:pr, then words and filters such as repo:owner/name, is:open or assignee:@me"}
      sort: {enum: [created, updated, comments, reactions], desc: best match if left out}
      <<: *page
    model: issue-line
    response: {format: json, extract_pointer: /items, required_pointers: [/0/number, /0/title]}
    pagination: *searched

  - name: get-repo
    desc: Describe a repository
    path: /repos/{owner}/{repo}
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/repos/repos#get-a-repository
    params: *repo
    model: repo
    response: {format: json, required_pointers: [/full_name]}

  - name: get-readme
    desc: Read a repository's README
    path: /repos/{owner}/{repo}/readme
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/repos/contents#get-a-repository-readme
    params: *repo
    model: file
    response: *file

  - name: list-files
    desc: List a folder of a repository
    path: /repos/{owner}/{repo}/git/trees/{tree}
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/git/trees#get-a-tree
    params:
      <<: *repo
      tree: {default: HEAD, desc: "a branch, a tag or a commit, and after a colon any folder, like HEAD:docs"}
    model: entry
    response: {format: json, extract_pointer: /tree, required_pointers: [/0/path]}

  - name: get-file
    desc: Read a text file of up to 1 MB in a repository
    path: /repos/{owner}/{repo}/contents/{path}
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/repos/contents#get-repository-content
    params:
      <<: *repo
      path: {slashes: true, desc: like docs/README.md}
    query:
      ref: *ref
    model: file
    response: *file

  - name: list-issues
    desc: List a repository's issues and pull requests, newest first
    path: /repos/{owner}/{repo}/issues
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/issues/issues#list-repository-issues
    params: *repo
    query:
      state: {enum: [open, closed, all], default: open}
      labels: {list: true, join: ",", desc: names; all must match}
      assignee: {desc: a login}
      author: {wire: creator, desc: a login}
      since: {desc: "updated after this time, like 2026-01-31T00:00:00Z"}
      <<: *page
    model: issue-line
    response: *issues
    pagination: *paged

  - name: list-stale-issues
    desc: List a repository's issues or pull requests that were last updated before a time, oldest first
    path: /search/issues            # a plain list has no such filter
    auth: key
    effect: read
    evidence: https://docs.github.com/search-github/searching-on-github/searching-issues-and-pull-requests
    params:
      owner: {pattern: '[\w.-]+', desc: the user or organisation that owns the repository}
      repo: {pattern: '[\w.-]+', desc: the repository's name}
      before: {pattern: '\d{4}-\d\d-\d\d(T[\d:+Z-]+)?', desc: like 2026-01-31 or 2026-01-31T00:00:00Z}
      state: {enum: [open, closed], default: open}
      type: {enum: [issue, pr], default: issue}
    query:
      q: {const: "repo:{{owner}}/{{repo}} is:{{type}} state:{{state}} updated:<{{before}}"}
      sort: {const: updated}
      order: {const: asc}
      <<: *page
    model: issue-line
    response: {format: json, extract_pointer: /items, required_pointers: [/0/number, /0/title]}
    pagination: *searched

  - name: get-issue
    desc: Read an issue or a pull request
    path: /repos/{owner}/{repo}/issues/{number}
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/issues/issues#get-an-issue
    params: *issue
    model: issue
    response: *one-issue

  - name: list-comments
    desc: Read the comments on an issue or a pull request, oldest first
    path: /repos/{owner}/{repo}/issues/{number}/comments
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/issues/comments#list-issue-comments
    params: *issue
    query: *page
    model: comment
    response: {format: json, required_pointers: [/0/id]}
    pagination: *paged

  - name: list-labels
    desc: List a repository's labels
    path: /repos/{owner}/{repo}/labels
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/issues/labels#list-labels-for-a-repository
    params: *repo
    query: *page
    model: label
    response: {format: json, required_pointers: [/0/name]}
    pagination: *paged

  - name: list-pulls
    desc: List a repository's pull requests, newest first
    path: /repos/{owner}/{repo}/pulls
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/pulls/pulls#list-pull-requests
    params: *repo
    query:
      state: {enum: [open, closed, all], default: open}
      base: {desc: the branch that they would merge into}
      <<: *page
    model: pull
    response: *issues
    pagination: *paged

  - name: get-pull
    desc: Read a pull request
    path: /repos/{owner}/{repo}/pulls/{number}
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/pulls/pulls#get-a-pull-request
    params: *pull
    model: whole-pull
    response: *one-issue

  - name: list-diffs
    desc: Read what a pull request changes, file by file
    path: /repos/{owner}/{repo}/pulls/{number}/files
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/pulls/pulls#list-pull-requests-files
    params: *pull
    query: *page
    model: diff
    response: {format: json, required_pointers: [/0/filename]}
    pagination: *paged

  - name: list-reviews
    desc: Read the reviews of a pull request, oldest first
    path: /repos/{owner}/{repo}/pulls/{number}/reviews
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/pulls/reviews#list-reviews-for-a-pull-request
    params: *pull
    query: *page
    model: review
    response: {format: json, required_pointers: [/0/id, /0/state]}
    pagination: *paged

  - name: list-review-comments
    desc: Read what the reviews of a pull request say of single lines
    path: /repos/{owner}/{repo}/pulls/{number}/comments
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/pulls/comments#list-review-comments-on-a-pull-request
    params: *pull
    query: *page
    model: review-comment
    response: {format: json, required_pointers: [/0/id, /0/body]}
    pagination: *paged

  - name: list-commits
    desc: List a repository's commits, newest first
    path: /repos/{owner}/{repo}/commits
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/commits/commits#list-commits
    params: *repo
    query:
      ref: {<<: *ref, wire: sha}
      path: {desc: only commits that touch this file or folder}
      <<: *page
    model: commit
    response: {format: json, required_pointers: [/0/sha]}
    pagination: *paged

  - name: list-releases
    desc: List a repository's releases with their notes, newest first
    path: /repos/{owner}/{repo}/releases
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/releases/releases#list-releases
    params: *repo
    query: *page
    model: release
    response: {format: json, required_pointers: [/0/tag_name]}
    pagination: *paged

  - name: list-runs
    desc: List a repository's workflow runs, newest first
    path: /repos/{owner}/{repo}/actions/runs
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/actions/workflow-runs#list-workflow-runs-for-a-repository
    params: *repo
    query:
      branch: {}
      status: {enum: [queued, in_progress, success, failure, cancelled]}
      <<: *page
    model: run
    response: {format: json, extract_pointer: /workflow_runs, required_pointers: [/0/status]}
    pagination: *counted

  - name: get-rate-limit
    desc: Show how many requests are left this hour
    path: /rate_limit
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/rate-limit/rate-limit
    model: allowance
    response: {format: json, extract_pointer: /resources/core, required_pointers: [/remaining]}

  - name: whoami
    desc: Show whose key this is
    path: /user
    auth: key
    effect: read
    evidence: https://docs.github.com/rest/users/users#get-the-authenticated-user
    model: user
    response: {format: json, required_pointers: [/login]}

  - name: create-issue
    desc: Open an issue
    method: POST
    path: /repos/{owner}/{repo}/issues
    auth: key-required
    effect: write
    evidence: https://docs.github.com/rest/issues/issues#create-an-issue
    params: *repo
    body:
      json:
        title: {required: true}
        body: {desc: Markdown}
        labels: {list: true, desc: names; dropped unless you can push}
        assignees: {list: true, desc: logins; dropped unless you can push}
    model: issue
    response: *one-issue
    confirm:
      read: list-issues
      args: {owner: "{{owner}}", repo: "{{repo}}", state: all}
      match: {pointer: /*/title, from: body.title}

  - name: add-comment
    desc: Comment on an issue or a pull request
    method: POST
    path: /repos/{owner}/{repo}/issues/{number}/comments
    auth: key-required
    effect: write
    evidence: https://docs.github.com/rest/issues/comments#create-an-issue-comment
    params: *issue
    body:
      json:
        body: {required: true, desc: Markdown}
    model: comment
    response: {format: json, required_pointers: [/id]}
    confirm:
      read: list-comments
      args: {<<: *this-issue, limit: 100}
      match: {pointer: /*/body, from: body.body}

  - name: update-issue
    desc: Close, reopen, label or reword an issue; what you leave out stays
    method: PATCH
    path: /repos/{owner}/{repo}/issues/{number}
    auth: key-required
    effect: write
    evidence: https://docs.github.com/rest/issues/issues#update-an-issue
    params: *issue
    current:
      read: get-issue
      args: *this-issue
      title: /title
      values: {state: /state, title: /title, body: /body, labels: /labels, assignees: /assignees}
      ignore_etag: true         # GitHub takes conditions only on reads
    body:
      json:
        state: {enum: [open, closed]}
        title: {}
        body: {desc: replaces the whole text}
        labels: {list: true, desc: names; replaces the whole list}
        assignees: {list: true, desc: logins; replaces the whole list}
    model: issue
    response: *one-issue
    confirm:
      read: get-issue
      args: *this-issue
      match: {pointer: /state, from: body.state}

  - name: add-labels
    desc: Put labels on an issue or a pull request, beside those that it has
    method: POST
    path: /repos/{owner}/{repo}/issues/{number}/labels
    auth: key-required
    effect: write
    evidence: https://docs.github.com/rest/issues/labels#add-labels-to-an-issue
    params: *issue
    current: {read: get-issue, args: *this-issue, title: /title, partial: true}
    body:
      json:
        labels: {list: true, required: true, desc: names from list-labels; an unknown one is created}
    model: label
    response: {format: json, required_pointers: [/0/name]}

  - name: remove-label
    desc: Take a label off an issue or a pull request
    method: DELETE
    path: /repos/{owner}/{repo}/issues/{number}/labels/{label}
    auth: key-required
    effect: write
    evidence: https://docs.github.com/rest/issues/labels#remove-a-label-from-an-issue
    params:
      <<: *issue
      label: {desc: its name}
    model: label
    response: {format: json, required_pointers: [/0/name]}

  - name: add-review
    desc: Review a pull request, with a verdict and any comments on single lines
    method: POST
    path: /repos/{owner}/{repo}/pulls/{number}/reviews
    auth: key-required
    effect: write
    evidence: https://docs.github.com/rest/pulls/reviews#create-a-review-for-a-pull-request
    params: *pull
    body:
      json:
        verdict: {wire: event, default: COMMENT, choices: {COMMENT: comment, APPROVE: approve, REQUEST_CHANGES: request-changes}}
        body: {desc: Markdown; only an approval can go without}
        comments: {type: json, desc: 'like [{"path": "a.go", "line": 12, "body": "Why?"}]; add "side": "LEFT" for a removed line'}
        commit: {wire: commit_id, desc: the one that was reviewed; the latest if left out}
    model: review
    response: {format: json, required_pointers: [/id, /state]}
    confirm:
      read: list-reviews
      args: {<<: *this-issue, limit: 100}
      match: {pointer: /*/body, from: body.body}
