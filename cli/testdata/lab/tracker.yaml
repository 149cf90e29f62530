# Redmine through its pages and forms, as if it had no API.
site:
  name: tracker
  base_url: http://lab.example
auth:
  - name: session
    kind: browser
    login: {path: /login, user: username, password: password}
operations:
  - name: list-issues
    path: /projects/harbour/issues
    effect: read
    query:
      page: {type: int}
    response:
      format: html
      html:
        items: tr.issue
        fields:
          id: {selector: td.id, required: true}
          title: {selector: td.subject, required: true}
          assignee: {selector: td.assigned_to}
    pagination: {style: page, next: "css:li.next a@href", send: {query: page}}
  - name: create-issue
    method: POST
    path: /projects/vault/issues
    auth: session
    effect: write
    preflight:
      - name: form
        path: /projects/vault/issues/new
        extract:
          token: "css:#issue-form input[name=authenticity_token]@value"
    body:
      form:
        authenticity_token: {const: "{{step.form.token}}"}
        title: {wire: "issue[subject]", required: true}
    response:
      redirects: true
