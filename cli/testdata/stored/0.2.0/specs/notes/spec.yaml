site: {name: notes, title: Notebook, base_url: "http://127.0.0.1:18788"}
auth:
  - {name: oauth, kind: oauth, flow: client, client_id: itda, token_url: "http://127.0.0.1:18788/token"}
operations:
  - {name: get-note, desc: Read a note, path: "/notes/{id}", effect: read, auth: oauth, params: {id: {}}}
  - {name: list-sent, desc: List the notes to send, path: /notes/send, effect: read, auth: oauth}
  - name: edit-note
    desc: Change a note
    method: PATCH
    path: /notes/{id}
    effect: write
    auth: oauth
    params: {id: {}}
    body: {json: {title: {}, state: {}}}
    current: {read: get-note, args: {id: "{{id}}"}, title: /title, values: {title: /title, state: /state}}
