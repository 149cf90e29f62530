# The practice site that `itda demo --serve` runs. Copy this file to start a
# definition of your own.
spec_version: 1
site:
  name: sandbox                 # actions are called as sandbox.<action>
  title: Sandbox intranet
  base_url: http://127.0.0.1:8787

auth:
  - name: key
    kind: header
    header: X-Api-Key
    value_from: store:sandbox/api-key   # itda login sandbox
  - name: session
    kind: browser
    value_from: cookie:sandbox_session  # itda login sandbox --user mina
    login: {path: /login, user: username, password: password}

models:
  notice:
    id: {type: int}
    title: {}
    by: {path: author.name}
    date: {}
    body: {}
    files: {}

operations:
  # A JSON API.
  - name: list-notices
    desc: Search notices by title
    method: GET
    path: /api/notices
    effect: read
    evidence: GET /api/notices returns {total, items}
    query:
      q: {type: string, desc: text that the title holds}
      page: {type: int}
    response:
      format: json
      required_pointers: [/items, /total]
    pagination: {style: page, next: "header:link", total: /total, send: {query: page}}

  - name: get-notice
    desc: Read one notice, with its list of files
    method: GET
    path: /api/notices/{id}
    effect: read
    evidence: GET /api/notices/3 returns the notice
    params:
      id: {type: int}
    model: notice
    response:
      format: json
      required_pointers: [/id, /title]

  - name: create-notice
    desc: Post a notice
    method: POST
    path: /api/notices
    auth: key
    effect: write
    evidence: POST /api/notices creates a notice
    body:
      json:
        title: {type: string, required: true}
    confirm:                    # if the answer is lost, this read tells whether it landed
      read: list-notices
      match: {pointer: /items/*/title, from: body.title}

  # Pages and forms, for sites that have no API.
  - name: read-board
    desc: Read the notice board's page
    method: GET
    path: /board
    effect: read
    evidence: /board shows the notices in a table
    query:
      page: {type: int}
    response:
      format: html
      required_html_fields:
        - {selector: "h1#board"}
      html:
        items: tr.notice
        fields:
          id: {selector: td.id, required: true}
          title: {selector: td.title a, required: true}
          link: {selector: td.title a, attribute: href, absolute_url: true}
          by: {selector: td.author}
          date: {selector: td.date}
    pagination: {style: page, next: "css:a[rel=next]@href", send: {query: page}}

  - name: list-messages
    desc: List your messages
    method: GET
    path: /messages/{folder}
    auth: session
    effect: read
    evidence: /messages/inbox lists them after a sign-in
    params:
      folder: {type: string, enum: [inbox, archive]}
    response:
      format: html
      html:
        items: tr.message
        fields:
          from: {selector: td.from}
          subject: {selector: td.subject, required: true}

  - name: post-notice
    desc: Post a notice through the board's form
    method: POST
    path: /board/write
    auth: session
    effect: write
    evidence: the form on /board/write posts title, body and a hidden _csrf
    preflight:
      - name: form
        path: /board/write
        extract:
          csrf: "css:input[name=_csrf]@value"
    body:
      form:
        title: {type: string, required: true}
        body: {type: string}
        _csrf: {type: string, const: "{{step.form.csrf}}"}
    response:
      redirects: true           # a refused form comes back with status 200
    confirm:
      read: read-board
      match: {pointer: /items/*/title, from: body.title}

  # Files.
  - name: get-attachment
    desc: Download a file attached to a notice
    method: GET
    path: /board/files/{file_id}
    effect: read
    evidence: /board/3 links to /board/files/1
    params:
      file_id: {type: int}
    response:
      format: file
      media_types: ["*/*"]

  - name: attach-file
    desc: Attach a file to a notice
    method: POST
    path: /board/{id}/attach
    auth: session
    effect: write
    evidence: the form on /board/3 posts multipart/form-data
    preflight:
      - name: form
        path: /board/{id}
        extract:
          csrf: "css:input[name=_csrf]@value"
    params:
      id: {type: int}
    body:
      multipart:
        fields:
          memo: {type: string}
          _csrf: {type: string, const: "{{step.form.csrf}}"}
        file: {name: attachment, from: file}
    response:
      redirects: true
