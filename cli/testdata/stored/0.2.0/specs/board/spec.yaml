# Drafted by itda from http://127.0.0.1:18787/board
spec_version: 1
site:
  name: board
  title: Sandbox intranet
  base_url: http://127.0.0.1:18787
auth:
  - name: session
    kind: browser
    value_from: cookie:sandbox_session
    login: {path: /login, user: username, password: password}
operations:
  - name: list-notices
    desc: List the notices; search them with q
    method: GET
    path: /board
    auth: session
    effect: read
    evidence: GET /board shows 5 records
    query:
      page: {type: int}
      q: {desc: words to search for}
    response:
      format: html
      required_html_fields:
        - {selector: main > table}
      html:
        items: main tr.notice
        empty: main > table:not(:has(td + td))
        fields:
          id: {selector: ".title a", attribute: href, part: "/board/{id}"}
          "no": {selector: td.id}
          title: {selector: ".title a", required: true}
          author: {selector: td.author}
          date: {selector: td.date}
          link: {selector: ".title a", attribute: href, absolute_url: true}
    pagination: {style: page, next: "css:a[rel~=next]@href", send: {query: page}}
  - name: get-notice
    desc: Read one notice, by the id that list-notices gives
    method: GET
    path: /board/{id}
    auth: session
    effect: read
    evidence: the records of /board link to it; learned from 2 records
    params:
      id: {required: true}
    response:
      format: html
      html:
        page:
          headline: {selector: h1, required: true}
          published_at: {selector: main time, attribute: datetime}
          author: {selector: span.author}
          body: {selector: p.body, markdown: true}
  - name: create-notice
    desc: Create a new notice
    method: POST
    path: /board/write
    auth: session
    effect: write
    evidence: the form on /board/write goes to /board/write; GET /board lists it under title
    form: {page: /board/write, selector: "input[name=title]"}
    body:
      form:
        title: {required: true}
        body: {desc: Text}
    response:
      fails_when:
        - {selector: "#errorExplanation, #error_explanation, .field_with_errors, .errorlist, .flash-error, #error-page, form .alert-danger, form .error"}
    confirm:
      read: list-notices
      match: {pointer: /items/*/title, from: body.title}
  - name: open-page
    desc: Read the text, links and forms of any page; it reaches all that the account can see
    method: GET
    path: /
    auth: session
    effect: read
    query:
      address: {default: /board, desc: "A link's address as a page gave it; the front page if left out"}
      form: {desc: "To search, the id of one of the page's search forms"}
      values: {type: json, desc: "The fields to set, by name", schema: {type: object}}
    any_page: open
  - name: send-form
    desc: Fill in and send a form that open-page showed; fields left out keep their values
    method: POST
    path: /
    auth: session
    effect: write
    query:
      address: {default: /board, desc: The address of the page with the form}
      form: {required: true, desc: "The form's id"}
      values: {type: json, desc: "The fields to set, by name", schema: {type: object}}
      button: {desc: "The button's id or label; the main one if left out"}
    any_page: send
  - name: list-api-notices
    desc: List the notices as JSON
    method: GET
    path: /api/notices
    auth: session
    effect: read
    evidence: listApiNotices in http://127.0.0.1:18788/openapi.json
    response:
      format: json
