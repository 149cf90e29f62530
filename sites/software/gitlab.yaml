# GitLab, through its REST API: https://docs.gitlab.com/api/rest/
# Public projects can be read without a key; search and comments need one.
spec_version: 1
site:
  name: gitlab
  title: GitLab
  base_url: https://gitlab.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: PRIVATE-TOKEN
    value_from: store:gitlab/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: PRIVATE-TOKEN
    value_from: store:gitlab/api-key

x-shared:
  project: &project
    project: {desc: "its path, like group/name, or its id"}
  item: &item
    <<: *project
    number: {type: int, desc: its number within the project}
  thread: &thread
    <<: *item
    kind: {enum: [issues, merge_requests], default: issues}
  page: &page
    limit: {type: int, wire: per_page, default: 20, desc: "records per page, 100 at most"}
    page: {type: int, default: 1}
  filters: &filters
    q: {wire: search, desc: words in the title or the text}
    labels: {list: true, join: ",", desc: names; all must match}
    since: {wire: updated_after, desc: "updated after this time, like 2026-01-31T00:00:00Z"}
    before: {wire: updated_before, desc: "updated before this time, like 2026-01-31T00:00:00Z"}
    <<: *page
  paged: &paged {style: page, next: "header:X-Next-Page", total: "header:X-Total", send: {query: page}}
  this-item: &this-item {project: "{{project}}", number: "{{number}}"}
  items: &items {format: json, required_pointers: [/0/iid, /0/title]}
  one-item: &one-item {format: json, required_pointers: [/iid, /title]}

models:
  found:
    project: {path: project_id, type: int}
    number: {path: iid, type: int}
    title: {}
    state: {}
    updated_at: {}
    url: {path: web_url}
  issue-line: &issue-line
    project: {path: project_id, type: int}
    number: {path: iid, type: int}
    title: {}
    state: {}
    author: {path: author.username}
    labels: {}
    assignees: {path: assignees.username}
    comments: {path: user_notes_count, type: int}
    updated_at: {}
  issue:
    <<: *issue-line
    created_at: {}
    due_date: {}
    milestone: {path: milestone.title}
    body: {path: description}
    url: {path: web_url}
  merge-request-line: &merge-request-line
    number: {path: iid, type: int}
    title: {}
    state: {}
    author: {path: author.username}
    head: {path: source_branch}
    base: {path: target_branch}
    updated_at: {}
  merge-request:
    <<: *merge-request-line
    labels: {}
    reviewers: {path: reviewers.username}
    merge_status: {path: detailed_merge_status}
    pipeline: {path: head_pipeline.status}
    commit: {path: sha}
    body: {path: description}
    url: {path: web_url}
  diff:
    path: {path: new_path}
    old_path: {}
    diff: {}
  comment:
    id: {type: int}
    author: {path: author.username}
    created_at: {}
    system: {type: bool}
    path: {path: position.new_path}
    line: {path: position.new_line, type: int}
    resolved: {type: bool}
    body: {}
  project:
    id: {type: int}
    project: {path: path_with_namespace}
    description: {}
    default_branch: {}
    updated_at: {path: last_activity_at}
  group:
    id: {type: int}
    group: {path: full_path}
    description: {}
  review:
    author: {path: user.username}
    state: {}
  approvals:
    approved: {type: bool}
    approved_by: {path: approved_by.user.username}
  thread:
    id: {}
    comment_id: {path: notes.0.id, type: int}
    body: {path: notes.0.body}
  label:
    name: {}
    description: {}
  pipeline:
    id: {type: int}
    ref: {}
    status: {}
    updated_at: {}
    url: {path: web_url}
  entry:
    path: {}
    type: {}
  file:
    path: {path: file_path}
    size: {type: int}
    text: {path: content, decode: base64}
  user:
    id: {type: int}
    login: {path: username}
    name: {}

operations:
  - name: search
    desc: Search the issues, merge requests or milestones of every project
    path: /api/v4/search
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/search/
    query:
      q: {wire: search, required: true}
      scope: {enum: [issues, merge_requests, milestones], default: issues}
      state: {enum: [opened, closed, merged, all]}
      <<: *page
    model: found
    response: *items
    pagination: *paged

  - name: list-issues
    desc: List a project's issues, newest first
    path: /api/v4/projects/{project}/issues
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/issues/#list-project-issues
    params: *project
    query:
      state: {enum: [opened, closed, all], default: opened}
      assignee: {wire: assignee_username, desc: a login}
      author: {wire: author_username, desc: a login}
      milestone: {desc: its title}
      <<: *filters
    model: issue-line
    response: *items
    pagination: *paged

  - name: list-my-issues
    desc: List the issues assigned to you or opened by you, in every project
    path: /api/v4/issues
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/issues/#list-issues
    query:
      scope: {enum: [assigned_to_me, created_by_me], default: assigned_to_me}
      state: {enum: [opened, closed, all], default: opened}
      <<: *filters
    model: issue-line
    response: *items
    pagination: *paged

  - name: get-issue
    desc: Read an issue
    path: /api/v4/projects/{project}/issues/{number}
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/issues/#single-project-issue
    params: *item
    model: issue
    response: *one-item

  - name: list-comments
    desc: Read the comments on an issue or a merge request, newest first
    path: /api/v4/projects/{project}/{kind}/{number}/notes
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/notes/
    params: *thread
    query: *page
    model: comment
    response: {format: json, required_pointers: [/0/id, /0/body]}
    pagination: *paged

  - name: list-labels
    desc: List a project's labels, and those of its groups
    path: /api/v4/projects/{project}/labels
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/labels/#list-labels
    params: *project
    query: *page
    model: label
    response: {format: json, required_pointers: [/0/name]}
    pagination: *paged

  - name: list-merge-requests
    desc: List a project's merge requests, newest first
    path: /api/v4/projects/{project}/merge_requests
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/merge_requests/#list-project-merge-requests
    params: *project
    query:
      state: {enum: [opened, merged, closed, all], default: opened}
      author: {wire: author_username, desc: a login}
      reviewer: {wire: reviewer_username, desc: a login}
      <<: *filters
    model: merge-request-line
    response: *items
    pagination: *paged

  - name: get-merge-request
    desc: Read a merge request
    path: /api/v4/projects/{project}/merge_requests/{number}
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/merge_requests/#get-single-mr
    params: *item
    model: merge-request
    response: *one-item

  - name: list-diffs
    desc: Read what a merge request changes, file by file
    path: /api/v4/projects/{project}/merge_requests/{number}/diffs
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/merge_requests/#list-merge-request-diffs
    params: *item
    query: *page
    model: diff
    response: {format: json, required_pointers: [/0/diff]}
    pagination: *paged

  - name: list-reviews
    desc: Show how far each reviewer of a merge request is; list-comments has what they wrote
    path: /api/v4/projects/{project}/merge_requests/{number}/reviewers
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/merge_requests/#get-single-merge-request-reviewers
    params: *item
    model: review
    response: {format: json, required_pointers: [/0/user, /0/state]}

  - name: get-approvals
    desc: Show who has approved a merge request
    path: /api/v4/projects/{project}/merge_requests/{number}/approvals
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/merge_request_approvals/
    params: *item
    model: approvals
    response: {format: json, required_pointers: [/approved_by]}

  - name: list-pipelines
    desc: List a project's pipelines, newest first
    path: /api/v4/projects/{project}/pipelines
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/pipelines/#list-project-pipelines
    params: *project
    query:
      ref: {desc: a branch or a tag}
      status: {enum: [pending, running, success, failed, canceled, skipped, manual]}
      <<: *page
    model: pipeline
    response: {format: json, required_pointers: [/0/id, /0/status]}
    pagination: *paged

  - name: list-files
    desc: List a folder of a project's repository
    path: /api/v4/projects/{project}/repository/tree
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/repositories/#list-repository-tree
    params: *project
    query:
      path: {desc: the folder; the top one if left out}
      ref: {desc: "a branch, a tag or a commit; the default branch if left out"}
      recursive: {type: bool}
      per_page: {const: 100}
      pagination: {const: keyset}
      page_token: {}
    model: entry
    response: {format: json, required_pointers: [/0/path]}
    pagination: {style: cursor, next: "header:link", send: {query: page_token}}

  - name: get-file
    desc: Read a text file in a project's repository
    path: /api/v4/projects/{project}/repository/files/{path}
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/repository_files/#get-file-from-repository
    params:
      <<: *project
      path: {desc: like docs/README.md}
    query:
      ref: {default: HEAD, desc: "a branch, a tag or a commit"}
    model: file
    response: {format: json, required_pointers: [/file_path, /content]}

  - name: list-projects
    desc: List or search projects, the most recently active first
    path: /api/v4/projects
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/projects/#list-all-projects
    query:
      q: {wire: search, desc: part of the name}
      membership: {type: bool, needs_auth: true, desc: only those you belong to}
      order_by: {const: last_activity_at}
      simple: {const: true}
      <<: *page
    model: project
    response: {format: json, required_pointers: [/0/path_with_namespace]}
    pagination: *paged

  - name: list-groups
    desc: List or search groups
    path: /api/v4/groups
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/groups/#list-groups
    query:
      q: {wire: search, desc: part of the name}
      <<: *page
    model: group
    response: {format: json, required_pointers: [/0/full_path]}
    pagination: *paged

  - name: whoami
    desc: Show whose key this is
    path: /api/v4/user
    auth: key
    effect: read
    evidence: https://docs.gitlab.com/api/users/#get-the-current-user
    model: user
    response: {format: json, required_pointers: [/username]}

  - name: create-issue
    desc: Open an issue
    method: POST
    path: /api/v4/projects/{project}/issues
    auth: key-required
    effect: write
    evidence: https://docs.gitlab.com/api/issues/#new-issue
    params: *project
    body:
      json:
        title: {required: true}
        body: {wire: description, desc: "Markdown; a line such as /assign @login is run as a quick action"}
        labels: {list: true, join: ",", desc: names; an unknown one is created}
        due_date: {desc: like 2026-01-31}
        confidential: {type: bool}
    model: issue
    response: *one-item
    confirm:
      read: list-issues
      args: {project: "{{project}}", state: all}
      match: {pointer: /*/title, from: body.title}

  - name: add-comment
    desc: Comment on an issue or a merge request
    method: POST
    path: /api/v4/projects/{project}/{kind}/{number}/notes
    auth: key-required
    effect: write
    evidence: https://docs.gitlab.com/api/notes/
    params: *thread
    body:
      json:
        body: {required: true, desc: "Markdown; a line such as /close is run as a quick action"}
    model: comment
    confirm:
      read: list-comments
      args: {project: "{{project}}", kind: "{{kind}}", number: "{{number}}"}
      match: {pointer: /*/body, from: body.body}

  - name: update-issue
    desc: Close, reopen, label or reword an issue; what you leave out stays
    method: PUT
    path: /api/v4/projects/{project}/issues/{number}
    auth: key-required
    effect: write
    evidence: https://docs.gitlab.com/api/issues/#edit-an-issue
    params: *item
    current:
      read: get-issue
      args: *this-item
      title: /title
      values: {title: /title, body: /body}
      partial: true
    body:
      json:
        state_event: {enum: [close, reopen]}
        title: {}
        body: {wire: description, desc: replaces the whole text}
        add_labels: {list: true, join: ","}
        remove_labels: {list: true, join: ","}
    model: issue
    response: *one-item
    confirm:
      read: get-issue
      args: *this-item
      match: {pointer: /title, from: body.title}

  - name: add-review-comment
    desc: Comment on one line of a merge request; add-comment is for the whole of it
    method: POST
    path: /api/v4/projects/{project}/merge_requests/{number}/discussions
    auth: key-required
    effect: write
    evidence: https://docs.gitlab.com/api/discussions/#create-a-new-thread-in-the-merge-request-diff
    params: *item
    preflight:
      - name: diff
        op: get-merge-request
        args: *this-item
        extract: {base: "json:/diff_refs/base_sha", start: "json:/diff_refs/start_sha", head: "json:/diff_refs/head_sha"}
    body:
      json:
        body: {required: true, desc: Markdown}
        path: {required: true, desc: from list-diffs}
        old_path: {default: "{{path}}", desc: "from list-diffs, if the file was renamed"}
        line: {type: int, desc: its number in the new file; leave it out for a removed line}
        old_line: {type: int, desc: its number in the old file; leave it out for an added line}
      json_template:
        body: "{{body}}"
        position:
          position_type: text
          base_sha: "{{step.diff.base}}"
          start_sha: "{{step.diff.start}}"
          head_sha: "{{step.diff.head}}"
          new_path: "{{path}}"
          old_path: "{{old_path}}"
          new_line: "{{line}}"
          old_line: "{{old_line}}"
    model: thread
    response: {format: json, required_pointers: [/id, /notes]}
    confirm:
      read: list-comments
      args: {<<: *this-item, kind: merge_requests}
      match: {pointer: /*/body, from: body.body}

  - name: approve-merge-request
    desc: Approve a merge request
    method: POST
    path: /api/v4/projects/{project}/merge_requests/{number}/approve
    auth: key-required
    effect: write
    evidence: https://docs.gitlab.com/api/merge_request_approvals/#approve-merge-request
    params: *item
    current: {read: get-merge-request, args: *this-item, title: /title, partial: true}
    body:
      json:
        commit: {wire: sha, required: true, desc: "the one that was reviewed, from get-merge-request; GitLab refuses if another was pushed since"}
    model: approvals
    response: {format: json, required_pointers: [/approved_by]}
