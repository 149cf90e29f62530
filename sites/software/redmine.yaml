# Redmine, through its REST API: https://www.redmine.org/projects/redmine/wiki/Rest_api
# Public projects can be read without a key. Redmine treats a wrong key as none
# and quietly leaves out what is private, so only whoami shows that a key is dead.
spec_version: 1
site:
  name: redmine
  title: Redmine
  base_url: https://redmine.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: X-Redmine-API-Key
    value_from: store:redmine/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: X-Redmine-API-Key
    value_from: store:redmine/api-key

x-shared:
  project: &project
    project: {desc: an identifier or id from list-projects}
  page: &page
    limit: {type: int, default: 25, desc: "records per page, 100 at most"}
    offset: {type: int, default: 0}
  # Redmine takes a filter that it cannot read for none, or for one that nothing matches.
  day: &day {pattern: '\d{4}-\d\d-\d\d', desc: a day like 2026-01-31}
  user: &user
    pattern: 'me|!?(\*|\d+(\|\d+)*)'
    desc: "me, a user_id from list-members, or with project a member's name"
    names: {read: list-members, args: {project: "{{project}}", limit: "100"}, id: /*/user_id, name: /*/name}
  statuses: &statuses {read: list-statuses, id: /*/id, name: /*/name}
  priorities: &priorities {read: list-priorities, id: /*/id, name: /*/name}
  paged: &paged {style: offset, total: /total_count, send: {query: offset}}

models:
  found:
    type: {}
    id: {type: int}
    title: {}
    excerpt: {path: description}
    date: {path: datetime}
    url: {}
  issue-line: &issue-line
    id: {type: int}
    title: {path: subject}
    project: {path: project.name}
    tracker: {path: tracker.name}
    status: {path: status.name}
    priority: {path: priority.name}
    assignee: {path: assigned_to.name}
    due_date: {}
    updated_at: {path: updated_on}
  issue:
    <<: *issue-line
    project_id: {path: project.id, type: int}
    status_id: {path: status.id, type: int}
    priority_id: {path: priority.id, type: int}
    assignee_id: {path: assigned_to.id, type: int}
    author: {path: author.name}
    created_at: {path: created_on}
    version: {path: fixed_version.name}
    parent_id: {path: parent.id, type: int}
    child_ids: {path: children.id}
    done_ratio: {type: int}
    body: {path: description}
    custom_fields: {}
    attachment_ids: {path: attachments.id}
    attachment_names: {path: attachments.filename}
    history: {path: journals}
  project-line: &project-line
    id: {type: int}
    identifier: {}
    name: {}
    description: {}
    parent: {path: parent.name}
  project:
    <<: *project-line
    trackers: {}
    categories: {path: issue_categories}
    custom_fields: {path: issue_custom_fields}
  member:
    user_id: {path: user.id, type: int}
    name: {path: user.name}
    group_id: {path: group.id, type: int}
    group: {path: group.name}
    roles: {path: roles.name}
  version:
    id: {type: int}
    name: {}
    status: {}
    due_date: {}
  choice:
    id: {type: int}
    name: {}
    is_closed: {type: bool}
  time-entry:
    id: {type: int}
    date: {path: spent_on}
    hours: {type: float}
    user: {path: user.name}
    project: {path: project.name}
    issue_id: {path: issue.id, type: int}
    activity: {path: activity.name}
    comment: {path: comments}
  page:
    title: {}
    parent: {path: parent.title}
    version: {type: int}
    author: {path: author.name}
    updated_at: {path: updated_on}
    text: {}
  user:                         # the answer also holds the key itself
    id: {type: int}
    login: {}
    first_name: {path: firstname}
    last_name: {path: lastname}

operations:
  - name: search
    desc: Search issues, wiki pages, news and more, in every project
    path: /search.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Search
    query:
      q: {required: true, desc: words that must all appear}
      <<: *page
    model: found
    response: {format: json, extract_pointer: /results, required_pointers: [/0/id, /0/title]}
    pagination: *paged

  - name: list-issues
    desc: List issues, newest first
    path: /issues.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Issues#Listing-issues
    query:
      project: {wire: project_id, desc: an identifier or id from list-projects}
      status:
        wire: status_id
        default: open
        pattern: 'open|closed|o|c|\*|!?\d+(\|\d+)*'
        desc: "open, closed, * for all, or a name or an id from list-statuses"
        names: *statuses
      assignee: {<<: *user, wire: assigned_to_id}
      author: {<<: *user, wire: author_id}
      tracker_id: {type: int, desc: from get-project}
      version_id: {type: int, wire: fixed_version_id, desc: from list-versions}
      updated:
        wire: updated_on
        pattern: '(>=|<=|><)?\d{4}-\d\d-\d\d[\dTZ:|+-]*|[<>]?t-\d+|t|ld|w|lw|l2w|m|lm|y'
        desc: a date with a comparison, like >=2026-01-31 or <=2026-01-31
      sort: {enum: ["id:desc", id, "updated_on:desc", "priority:desc", due_date], default: "id:desc"}
      <<: *page
    model: issue-line
    response: {format: json, extract_pointer: /issues, required_pointers: [/0/id, /0/subject]}
    pagination: *paged

  - name: get-issue
    desc: Read an issue with its comments, history and list of attachments
    path: /issues/{id}.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Issues#Showing-an-issue
    params:
      id: {type: int}
    query:
      include: {const: "journals,attachments,children"}
    model: issue
    response: {format: json, extract_pointer: /issue, required_pointers: [/id, /subject]}

  - name: get-attachment
    desc: Download a file attached to an issue
    path: /attachments/download/{id}.json   # Redmine takes a key only with this ending
    auth: key
    effect: read
    evidence: the content_url in https://www.redmine.org/projects/redmine/wiki/Rest_Attachments
    params:
      id: {type: int, desc: one of the attachment_ids from get-issue}
    response: {format: file, media_types: ["*/*"]}

  - name: list-projects
    desc: List the projects that you can see
    path: /projects.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Projects#Listing-projects
    query: *page
    model: project-line
    response: {format: json, extract_pointer: /projects, required_pointers: [/0/identifier]}
    pagination: *paged

  - name: get-project
    desc: Read a project, with the trackers, categories and custom fields of its issues
    path: /projects/{project}.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Projects#Showing-a-project
    params: *project
    query:
      include: {const: "trackers,issue_categories,issue_custom_fields"}
    model: project
    response: {format: json, extract_pointer: /project, required_pointers: [/identifier]}

  - name: list-members
    desc: List a project's members, with the ids to assign issues to
    path: /projects/{project}/memberships.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Memberships
    params: *project
    query: *page
    model: member
    response: {format: json, extract_pointer: /memberships, required_pointers: [/0/roles]}
    pagination: *paged

  - name: list-versions
    desc: List a project's versions (milestones)
    path: /projects/{project}/versions.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Versions
    params: *project
    model: version
    response: {format: json, extract_pointer: /versions, required_pointers: [/0/id, /0/name]}

  - name: list-statuses
    desc: List the statuses that an issue can have
    path: /issue_statuses.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_IssueStatuses
    model: choice
    response: {format: json, extract_pointer: /issue_statuses, required_pointers: [/0/id, /0/name]}

  - name: list-priorities
    desc: List the priorities that an issue can have
    path: /enumerations/issue_priorities.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Enumerations
    model: choice
    response: {format: json, extract_pointer: /issue_priorities, required_pointers: [/0/id, /0/name]}

  - name: list-time-entries
    desc: List the time that people have logged, newest first
    path: /time_entries.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_TimeEntries#Listing-time-entries
    query:
      project: {wire: project_id, desc: an identifier or id from list-projects}
      user: {<<: *user, wire: user_id}
      issue_id: {type: int}
      from: {<<: *day, desc: "the first day, like 2026-01-01"}
      to: {<<: *day, desc: "the last day, like 2026-01-31"}
      <<: *page
    model: time-entry
    response: {format: json, extract_pointer: /time_entries, required_pointers: [/0/hours]}
    pagination: *paged

  - name: list-activities
    desc: List the activities that time is logged under
    path: /enumerations/time_entry_activities.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Enumerations
    model: choice
    response: {format: json, extract_pointer: /time_entry_activities, required_pointers: [/0/id, /0/name]}

  - name: list-pages
    desc: List the pages of a project's wiki
    path: /projects/{project}/wiki/index.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_WikiPages#Getting-the-pages-list-of-a-wiki
    params: *project
    model: page
    response: {format: json, extract_pointer: /wiki_pages, required_pointers: [/0/title]}

  - name: get-page
    desc: Read a wiki page's source
    path: /projects/{project}/wiki/{title}.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_WikiPages#Getting-a-wiki-page
    params:
      <<: *project
      title: {}
    model: page
    response: {format: json, extract_pointer: /wiki_page, required_pointers: [/title, /text]}

  - name: whoami
    desc: Show whose key this is
    path: /users/current.json
    auth: key
    effect: read
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Users
    model: user
    response: {format: json, extract_pointer: /user, required_pointers: [/id]}

  - name: create-issue
    desc: Open an issue
    method: POST
    path: /projects/{project}/issues.json
    auth: key-required
    effect: write
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Issues#Creating-an-issue
    params: *project
    body:
      json:
        title: {required: true}
        body: {}
        tracker_id:
          type: int
          desc: from get-project
          names: {read: get-project, args: {project: "{{project}}"}, id: /trackers/*/id, name: /trackers/*/name}
        priority_id: {type: int, desc: from list-priorities, names: *priorities}
        assignee_id:
          type: int
          desc: a user_id from list-members
          names: {read: list-members, args: {project: "{{project}}", limit: "100"}, id: /*/user_id, name: /*/name}
        version_id:
          type: int
          desc: from list-versions
          names: {read: list-versions, args: {project: "{{project}}"}, id: /*/id, name: /*/name}
        parent_id: {type: int, desc: the issue that this is a subtask of}
        due_date: {desc: like 2026-01-31}
        custom_fields: {type: json, desc: 'values by field id, like {"1": "North"}'}
      json_template:
        issue:
          subject: "{{title}}"
          description: "{{body}}"
          tracker_id: "{{tracker_id}}"
          priority_id: "{{priority_id}}"
          assigned_to_id: "{{assignee_id}}"
          fixed_version_id: "{{version_id}}"
          parent_issue_id: "{{parent_id}}"
          due_date: "{{due_date}}"
          custom_field_values: "{{custom_fields}}"
    model: issue
    response: {format: json, extract_pointer: /issue, required_pointers: [/id]}
    confirm:
      read: list-issues
      args: {project: "{{project}}", status: "*"}
      match: {pointer: /*/title, from: body.title}

  - name: update-issue
    desc: Comment on an issue, attach a file, or change its status or fields; what you leave out stays
    method: PUT
    path: /issues/{id}.json
    auth: key-required
    effect: write
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_Issues#Updating-an-issue
    params:
      id: {type: int}
    current:
      read: get-issue
      args: {id: "{{id}}"}
      title: /title
      values:
        status_id: /status_id
        priority_id: /priority_id
        assignee_id: /assignee_id
        due_date: /due_date
        title: /title
        body: /body
      partial: true
    body:
      multipart:
        fields:
          comment: {wire: "issue[notes]"}
          status_id:
            type: int
            wire: "issue[status_id]"
            desc: from list-statuses
            names: *statuses
          priority_id: {type: int, wire: "issue[priority_id]", desc: from list-priorities, names: *priorities}
          assignee_id:
            type: int
            wire: "issue[assigned_to_id]"
            nullable: true
            desc: a user_id from list-members
            names: {read: list-members, args: {project: "current:/project_id", limit: "100"}, id: /*/user_id, name: /*/name}
          due_date: {wire: "issue[due_date]", nullable: true, desc: like 2026-01-31}
          title: {wire: "issue[subject]"}
          body: {wire: "issue[description]", desc: replaces the whole text}
        file: {name: "attachments[1][file]", from: file, optional: true}
    confirm:
      read: get-issue
      args: {id: "{{id}}"}
      match: {pointer: /status_id, from: body.status_id}
      always: true              # Redmine answers 204 even when it refuses the status

  - name: log-time
    desc: Log the time that you spent on an issue or a project
    method: POST
    path: /time_entries.json
    auth: key-required
    effect: write
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_TimeEntries#Creating-a-time-entry
    body:
      json:
        issue_id: {type: int, desc: give this or project}
        project: {desc: an identifier or id from list-projects}
        hours: {type: float, required: true}
        activity:
          type: int
          desc: a name or an id from list-activities; needed unless the site has a default
          names: {read: list-activities, id: /*/id, name: /*/name}
        date: {<<: *day, desc: like 2026-01-31; today if left out}
        comment: {}
      json_template:
        time_entry:
          issue_id: "{{issue_id}}"
          project_id: "{{project}}"
          hours: "{{hours}}"
          activity_id: "{{activity}}"
          spent_on: "{{date}}"
          comments: "{{comment}}"
    model: time-entry
    response: {format: json, extract_pointer: /time_entry, required_pointers: [/id]}
    confirm:
      read: list-time-entries
      args: {user: me, issue_id: "{{issue_id}}", project: "{{project}}", from: "{{date}}", to: "{{date}}"}
      match: {pointer: /*/comment, from: body.comment}

  - name: edit-page
    desc: Create a wiki page, or change its text
    method: PUT
    path: /projects/{project}/wiki/{title}.json
    auth: key-required
    effect: write
    evidence: https://www.redmine.org/projects/redmine/wiki/Rest_WikiPages#Creating-or-updating-a-wiki-page
    params:
      <<: *project
      title: {}
    current:
      read: get-page
      args: {project: "{{project}}", title: "{{title}}"}
      title: /title
      values: {text: /text, version: /version}
      version: version
      notes: [summary]
    body:
      json:
        text: {required: true, desc: replaces the whole text}
        summary: {desc: what changed and why}
        version: {type: int, desc: the one that the text started from; the present one if left out}
      json_template:
        wiki_page: {text: "{{text}}", comments: "{{summary}}", version: "{{version}}"}
    confirm:
      read: get-page
      args: {project: "{{project}}", title: "{{title}}"}
      match: {pointer: /text, from: body.text}
