# Jira Data Center, through version 2 of its REST API, which takes and gives plain text.
# The key is the whole Authorization value: "Bearer <token>". Public projects need none.
spec_version: 1
site:
  name: jira
  title: Jira
  base_url: https://jira.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: Authorization
    value_from: store:jira/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: Authorization
    value_from: store:jira/api-key

x-shared:
  issue: &issue
    key: {desc: like PROJ-123}
  results: &results
    columns: {wire: fields, const: "summary,status,issuetype,priority,assignee,updated"}
    limit: {type: int, wire: maxResults, default: 20, desc: records per page}
    from: {type: int, wire: startAt, default: 0}
  paged: &paged {style: offset, total: /total, send: {query: from}}
  issues: &issues {format: json, extract_pointer: /issues, required_pointers: [/0/key]}
  choices: &choices {format: json, required_pointers: [/0/id, /0/name]}

models:
  issue-line: &issue-line
    key: {}
    title: {path: fields.summary}
    type: {path: fields.issuetype.name}
    status: {path: fields.status.name}
    priority: {path: fields.priority.name}
    assignee: {path: fields.assignee.displayName}
    updated_at: {path: fields.updated}
  issue:
    <<: *issue-line
    author: {path: fields.reporter.displayName}
    created_at: {path: fields.created}
    due_date: {path: fields.duedate}
    resolution: {path: fields.resolution.name}
    labels: {path: fields.labels}
    components: {path: fields.components.name}
    versions: {path: fields.fixVersions.name}
    parent: {path: fields.parent.key}
    subtasks: {path: fields.subtasks.key}
    body: {path: fields.description}
    attachment_ids: {path: fields.attachment.id}
    attachment_names: {path: fields.attachment.filename}
  comment:
    id: {}
    author: {path: author.displayName}
    created_at: {path: created}
    body: {}
  transition:
    id: {}
    name: {}
    to: {path: to.name}
  project-line: &project-line
    key: {}
    name: {}
  project:
    <<: *project-line
    description: {}
    lead: {path: lead.displayName}
    issue_types: {path: issueTypes.name}
    components: {path: components.name}
    versions: {path: versions.name}
  choice:
    id: {}
    name: {}
  filter:
    name: {}
    jql: {}
  user:
    login: {path: name}
    name: {path: displayName}

operations:
  - name: search
    desc: Search the text of every issue, the most recently updated first
    path: /rest/api/2/search
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/search
    params:
      q: {encode: quote, desc: "words in the title, the text or a comment"}
    query:
      jql: {const: "text ~ {{q}} order by updated desc"}
      <<: *results
    model: issue-line
    response: *issues
    pagination: *paged

  - name: list-issues
    desc: List the issues that a JQL query selects
    path: /rest/api/2/search
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/search
    query:
      jql:
        default: statusCategory != Done order by created desc
        desc: like project = PROJ and assignee = currentUser() order by updated desc
      <<: *results
    model: issue-line
    response: *issues
    pagination: *paged

  - name: get-issue
    desc: Read an issue
    path: /rest/api/2/issue/{key}
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/issue-getIssue
    params: *issue
    model: issue
    response: {format: json, required_pointers: [/key, /fields/summary]}

  - name: list-comments
    desc: Read the comments on an issue, newest first
    path: /rest/api/2/issue/{key}/comment
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/issue-getComments
    params: *issue
    query:
      orderBy: {const: "-created"}
      limit: {type: int, wire: maxResults, default: 20, desc: records per page}
      offset: {type: int, wire: startAt, default: 0}
    model: comment
    response: {format: json, extract_pointer: /comments, required_pointers: [/0/id, /0/body]}
    pagination: {style: offset, total: /total, send: {query: offset}}

  - name: get-attachment
    desc: Download a file attached to an issue
    path: /secure/attachment/{id}/{name}
    auth: key
    effect: read
    evidence: the content address in https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/attachment
    params:
      id: {type: int, desc: one of the attachment_ids from get-issue}
      name: {desc: its name there}
    response: {format: file, media_types: ["*/*"]}

  - name: list-transitions
    desc: List the steps that an issue can take from its status
    path: /rest/api/2/issue/{key}/transitions
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/issue-getTransitions
    params: *issue
    model: transition
    response: {format: json, extract_pointer: /transitions, required_pointers: [/0/id]}

  - name: list-projects
    desc: List the projects that you can see
    path: /rest/api/2/project
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/project-getAllProjects
    model: project-line
    response: {format: json, required_pointers: [/0/key]}

  - name: get-project
    desc: Read a project, with its issue types, components and versions
    path: /rest/api/2/project/{project}
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/project-getProject
    params:
      project: {desc: a key from list-projects}
    model: project
    response: {format: json, required_pointers: [/key]}

  - name: list-statuses
    desc: List the statuses that an issue can have
    path: /rest/api/2/status
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/status
    model: choice
    response: *choices

  - name: list-priorities
    desc: List the priorities that an issue can have
    path: /rest/api/2/priority
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/priority
    model: choice
    response: *choices

  - name: list-filters
    desc: List your favourite filters, with the JQL that list-issues takes
    path: /rest/api/2/filter/favourite
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/filter-getFavouriteFilters
    model: filter
    response: *choices

  - name: whoami
    desc: Show whose key this is
    path: /rest/api/2/myself
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/myself
    model: user
    response: {format: json, required_pointers: [/displayName]}

  - name: create-issue
    desc: Open an issue
    method: POST
    path: /rest/api/2/issue
    auth: key-required
    effect: write
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/issue-createIssue
    body:
      json:
        project: {required: true, desc: a key from list-projects}
        title: {required: true}
        body: {desc: Jira's wiki markup}
        type: {default: Task, desc: one of the issue_types from get-project}
        priority: {desc: a name from list-priorities}
        labels: {list: true}
        parent: {desc: the key of the issue that this is a subtask of}
      json_template:
        fields:
          project: {key: "{{project}}"}
          summary: "{{title}}"
          description: "{{body}}"
          issuetype: {name: "{{type}}"}
          priority: {name: "{{priority}}"}
          labels: "{{labels}}"
          parent: {key: "{{parent}}"}
    model: issue-line
    response: {format: json, required_pointers: [/key]}
    confirm:
      read: list-issues
      args: {jql: reporter = currentUser() order by created desc}
      match: {pointer: /*/title, from: body.title}

  - name: add-comment
    desc: Comment on an issue
    method: POST
    path: /rest/api/2/issue/{key}/comment
    auth: key-required
    effect: write
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/issue-addComment
    params: *issue
    body:
      json:
        body: {required: true, desc: Jira's wiki markup}
    model: comment
    response: {format: json, required_pointers: [/id]}
    confirm:
      read: list-comments
      args: {key: "{{key}}"}
      match: {pointer: /*/body, from: body.body}

  - name: move-issue
    desc: Move an issue to another status
    method: POST
    path: /rest/api/2/issue/{key}/transitions
    auth: key-required
    effect: write
    evidence: https://docs.atlassian.com/software/jira/docs/api/REST/latest/#api/2/issue-doTransition
    params: *issue
    current:
      read: get-issue
      args: {key: "{{key}}"}
      title: /title
      values: {resolution: /resolution}
      partial: true
    body:
      json:
        transition:
          required: true
          pattern: '\d+'
          desc: an id from list-transitions, or the status that it leads to
          names: {read: list-transitions, args: {key: "{{key}}"}, id: /*/id, name: /*/to}
        resolution: {desc: "its name, if the step asks for one"}
      json_template:
        transition: {id: "{{transition}}"}
        fields: {resolution: {name: "{{resolution}}"}}
