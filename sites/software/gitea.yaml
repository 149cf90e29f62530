# Gitea and Forgejo, through their REST API. Each instance documents it at
# /api/swagger. Public repositories can be read without a key.
spec_version: 1
site:
  name: gitea
  title: Gitea
  base_url: https://gitea.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: Authorization
    prefix: "token "
    value_from: store:gitea/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: Authorization
    prefix: "token "
    value_from: store:gitea/api-key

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
  updated: &updated
    since: {desc: "updated after this time, like 2026-01-31T00:00:00Z"}
    before: {desc: "updated before this time, like 2026-01-31T00:00:00Z"}
  labels: &labels {read: list-labels, args: {owner: "{{owner}}", repo: "{{repo}}", limit: "50"}, id: /*/id, name: /*/name}
  this-issue: &this-issue {owner: "{{owner}}", repo: "{{repo}}", number: "{{number}}"}
  page: &page
    limit: {type: int, default: 20, desc: "records per page, 50 at most"}
    page: {type: int, default: 1}
  # Not the Link header: behind a proxy it often names another address.
  paged: &paged {style: page, total: "header:X-Total-Count", send: {query: page}}
  issues: &issues {format: json, required_pointers: [/0/number, /0/title]}

models:
  issue-line: &issue-line
    number: {type: int}
    title: {}
    state: {}
    author: {path: user.login}
    labels: {path: labels.name}
    assignees: {path: assignees.login}
    comments: {type: int}
    updated_at: {}
  found-issue:
    repo: {path: repository.full_name}
    <<: *issue-line
  issue:
    <<: *issue-line
    created_at: {}
    due_date: {}
    milestone: {path: milestone.title}
    body: {}
    attachment_ids: {path: assets.uuid}
    attachment_names: {path: assets.name}
    url: {path: html_url}
  comment:
    id: {type: int}
    author: {path: user.login}
    created_at: {}
    body: {}
    attachment_ids: {path: assets.uuid}
  label:
    id: {type: int}
    name: {}
    description: {}
  repo:
    owner: {path: owner.login}
    repo: {path: name}
    description: {}
    private: {type: bool}
    default_branch: {}
    open_issues: {path: open_issues_count, type: int}
    updated_at: {}
  pull: &pull-line
    number: {type: int}
    title: {}
    state: {}
    merged: {type: bool}
    author: {path: user.login}
    head: {path: head.ref}
    base: {path: base.ref}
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
    stale: {type: bool}
    dismissed: {type: bool}
    submitted_at: {}
    body: {}
    comments: {path: comments_count, type: int}
  review-comment:
    id: {type: int}
    author: {path: user.login}
    path: {}
    line: {path: position, type: int}
    old_line: {path: original_position, type: int}
    body: {}
    resolved_by: {path: resolver.login}
  attachment:
    id: {path: uuid}
    name: {}
    size: {type: int}
    url: {path: browser_download_url}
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
  user:
    id: {type: int}
    login: {}
    name: {path: full_name}

operations:
  - name: search
    desc: Search the issues and pull requests of every repository
    path: /api/v1/repos/issues/search
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueSearchIssues
    query:
      q: {required: true, desc: "words in the title, the text or a comment"}
      state: {enum: [open, closed, all], default: all}
      type: {enum: [issues, pulls]}
      owner: {desc: only this user's or organisation's repositories}
      <<: *page
    model: found-issue
    response: *issues
    pagination: *paged

  - name: list-issues
    desc: List a repository's issues, newest first
    path: /api/v1/repos/{owner}/{repo}/issues
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueListIssues
    params: *repo
    query:
      state: {enum: [open, closed, all], default: open}
      labels: {list: true, join: ",", shows: /labels, desc: names from list-labels; all must match}
      assignee: {wire: assigned_by, desc: a login}
      author: {wire: created_by, desc: a login}
      <<: [*updated, *page]
      type: {const: issues}
    model: issue-line
    response: *issues
    pagination: *paged

  - name: list-recent-issues
    desc: List the newest issues across all repositories, or those that concern you
    path: /api/v1/repos/issues/search
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueSearchIssues
    query:
      state: {enum: [open, closed, all], default: open}
      assigned: {type: bool, needs_auth: true, desc: only those assigned to you}
      created: {type: bool, needs_auth: true, desc: only those you opened}
      type: {const: issues}
      <<: [*updated, *page]
    model: found-issue
    response: *issues
    pagination: *paged

  - name: get-issue
    desc: Read an issue or a pull request
    path: /api/v1/repos/{owner}/{repo}/issues/{number}
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueGetIssue
    params: *issue
    model: issue
    response: {format: json, required_pointers: [/number, /title]}

  - name: list-comments
    desc: Read the comments on an issue or a pull request, oldest first
    path: /api/v1/repos/{owner}/{repo}/issues/{number}/comments
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueGetComments
    params: *issue
    query:
      since: {desc: "updated after this time, like 2026-01-31T00:00:00Z"}
    model: comment
    response: {format: json, required_pointers: [/0/id, /0/body]}

  - name: get-attachment
    desc: Download a file attached to an issue or a comment
    path: /attachments/{id}
    auth: key
    effect: read
    evidence: the browser_download_url in https://docs.gitea.com/api/#tag/issue/operation/issueListIssueAttachments
    params:
      id: {desc: one of the attachment_ids from get-issue or list-comments}
    response: {format: file, media_types: ["*/*"]}

  - name: list-labels
    desc: List a repository's labels
    path: /api/v1/repos/{owner}/{repo}/labels
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueListLabels
    params: *repo
    query: *page
    model: label
    response: {format: json, required_pointers: [/0/id, /0/name]}
    pagination: *paged

  - name: list-repos
    desc: List or search the repositories that you can see
    path: /api/v1/repos/search
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoSearch
    query:
      q: {desc: part of the name}
      <<: *page
    model: repo
    response: {format: json, extract_pointer: /data, required_pointers: [/0/name]}
    pagination: *paged

  - name: list-pulls
    desc: List a repository's pull requests, newest first
    path: /api/v1/repos/{owner}/{repo}/pulls
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoListPullRequests
    params: *repo
    query:
      state: {enum: [open, closed, all], default: open}
      <<: *page
    model: pull
    response: *issues
    pagination: *paged

  - name: get-pull
    desc: Read a pull request
    path: /api/v1/repos/{owner}/{repo}/pulls/{number}
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoGetPullRequest
    params: *pull
    model: whole-pull
    response: {format: json, required_pointers: [/number, /title]}

  - name: get-diff
    desc: Read what a pull request changes, as a unified diff
    path: /api/v1/repos/{owner}/{repo}/pulls/{number}.diff
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoDownloadPullDiffOrPatch
    params: *pull
    response: {format: text}

  - name: list-reviews
    desc: Read the reviews of a pull request, oldest first
    path: /api/v1/repos/{owner}/{repo}/pulls/{number}/reviews
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoListPullReviews
    params: *pull
    query: *page
    model: review
    response: {format: json, required_pointers: [/0/id, /0/state]}
    pagination: *paged

  - name: list-review-comments
    desc: Read what one review says of single lines
    path: /api/v1/repos/{owner}/{repo}/pulls/{number}/reviews/{review_id}/comments
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoGetPullReviewComments
    params:
      <<: *pull
      review_id: {type: int, desc: from list-reviews}
    model: review-comment
    response: {format: json, required_pointers: [/0/id, /0/body]}

  - name: list-files
    desc: List all the files and folders in a repository
    path: /api/v1/repos/{owner}/{repo}/git/trees/{ref}
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/GetTree
    params:
      <<: *repo
      ref: {default: HEAD, desc: "a branch, a tag or a commit"}
    query:
      recursive: {const: true}
      per_page: {const: 200}
      page: {type: int, default: 1}
    model: entry
    response: {format: json, extract_pointer: /tree, required_pointers: [/0/path]}
    pagination: {style: page, total: /total_count, send: {query: page}}

  - name: get-file
    desc: Read a text file in a repository
    path: /api/v1/repos/{owner}/{repo}/contents/{path}
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoGetContents
    params:
      <<: *repo
      path: {slashes: true, desc: like docs/README.md}
    query:
      ref: {desc: "a branch, a tag or a commit; the default branch if left out"}
    model: file
    response:
      format: json
      required_pointers: [/path, /content]
      fails_when:
        - {pointer: /0/type, message: "that path is a folder, which list-files lists"}

  - name: list-commits
    desc: List a repository's commits, newest first
    path: /api/v1/repos/{owner}/{repo}/commits
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoGetAllCommits
    params: *repo
    query:
      ref: {wire: sha, desc: "a branch, a tag or a commit; the default branch if left out"}
      path: {desc: only commits that touch this file or folder}
      stat: {const: false}
      verification: {const: false}
      files: {const: false}
      <<: *page
    model: commit
    response: {format: json, required_pointers: [/0/sha]}
    pagination: *paged

  - name: list-releases
    desc: List a repository's releases with their notes, newest first
    path: /api/v1/repos/{owner}/{repo}/releases
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoListReleases
    params: *repo
    query: *page
    model: release
    response: {format: json, required_pointers: [/0/tag_name]}
    pagination: *paged

  - name: whoami
    desc: Show whose key this is
    path: /api/v1/user
    auth: key
    effect: read
    evidence: https://docs.gitea.com/api/#tag/user/operation/userGetCurrent
    model: user
    response: {format: json, required_pointers: [/login]}

  - name: create-issue
    desc: Open an issue
    method: POST
    path: /api/v1/repos/{owner}/{repo}/issues
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueCreateIssue
    params: *repo
    body:
      json:
        title: {required: true}
        body: {desc: Markdown}
        labels:
          type: int
          list: true
          desc: names or ids from list-labels
          names: *labels
        assignees: {list: true, desc: logins}
    model: issue
    response: {format: json, required_pointers: [/number]}
    confirm:
      read: list-issues
      args: {owner: "{{owner}}", repo: "{{repo}}"}
      match: {pointer: /*/title, from: body.title}

  - name: add-comment
    desc: Comment on an issue or a pull request
    method: POST
    path: /api/v1/repos/{owner}/{repo}/issues/{number}/comments
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueCreateComment
    params: *issue
    body:
      json:
        body: {required: true, desc: Markdown}
    model: comment
    response: {format: json, required_pointers: [/id]}
    confirm:
      read: list-comments
      args: *this-issue
      match: {pointer: /*/body, from: body.body}

  - name: update-issue
    desc: Close, reopen, reassign or reword an issue; what you leave out stays
    method: PATCH
    path: /api/v1/repos/{owner}/{repo}/issues/{number}
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueEditIssue
    params: *issue
    current:
      read: get-issue
      args: *this-issue
      title: /title
      values: {state: /state, title: /title, body: /body, assignees: /assignees}
    body:
      json:
        state: {enum: [open, closed]}
        title: {}
        body: {desc: replaces the whole text}
        assignees: {list: true, desc: logins; replaces the whole list}
    model: issue
    response: {format: json, required_pointers: [/number]}
    confirm:
      read: get-issue
      args: *this-issue
      match: {pointer: /state, from: body.state}

  - name: add-labels
    desc: Put labels on an issue or a pull request, beside those that it has
    method: POST
    path: /api/v1/repos/{owner}/{repo}/issues/{number}/labels
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueAddLabel
    params: *issue
    current: {read: get-issue, args: *this-issue, title: /title, partial: true}
    body:
      json:
        labels: {type: int, list: true, required: true, desc: names or ids from list-labels, names: *labels}
    model: label
    response: {format: json, required_pointers: [/0/name]}

  - name: remove-label
    desc: Take a label off an issue or a pull request
    method: DELETE
    path: /api/v1/repos/{owner}/{repo}/issues/{number}/labels/{label}
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueRemoveLabel
    params:
      <<: *issue
      label: {type: int, desc: a name or an id from list-labels, names: *labels}
    response: {format: empty}

  - name: upload-file
    desc: Attach a file to an issue or a pull request
    method: POST
    path: /api/v1/repos/{owner}/{repo}/issues/{number}/assets
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/issue/operation/issueCreateIssueAttachment
    params: *issue
    query:
      name: {desc: "its name there, if not the file's own"}
    body:
      multipart:
        file: {name: attachment, from: file}
    model: attachment
    response: {format: json, required_pointers: [/uuid]}

  - name: add-review
    desc: Review a pull request, with a verdict and any comments on single lines
    method: POST
    path: /api/v1/repos/{owner}/{repo}/pulls/{number}/reviews
    auth: key-required
    effect: write
    evidence: https://docs.gitea.com/api/#tag/repository/operation/repoCreatePullReview
    params: *pull
    body:
      json:
        verdict: {wire: event, default: COMMENT, choices: {COMMENT: comment, APPROVED: approve, REQUEST_CHANGES: request-changes}}
        body: {desc: Markdown; only an approval can go without}
        comments: {type: json, desc: 'like [{"path": "a.go", "new_position": 12, "body": "Why?"}]; old_position for a removed line'}
        commit: {wire: commit_id, desc: the one that was reviewed; the latest if left out}
    model: review
    response: {format: json, required_pointers: [/id, /state]}
    confirm:
      read: list-reviews
      args: {<<: *this-issue, limit: "50"}
      match: {pointer: /*/body, from: body.body}
