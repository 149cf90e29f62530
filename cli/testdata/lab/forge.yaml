# Gitea's issues and their files, written by hand.
site:
  name: forge
  base_url: http://lab.example
auth:
  - {name: key, kind: header, header: Authorization, prefix: "token ", value_from: "store:forge/api-key"}
models:
  issue:
    number: {type: int}
    title: {}
    labels: {path: labels.name}
operations:
  - name: list-issues
    path: /api/v1/repos/mina/harbour/issues
    effect: read
    query:
      state: {default: all}
      page: {type: int}
    model: issue
    response: {format: json, required_pointers: [/0/number]}
    pagination: {style: page, next: "header:link", total: "header:X-Total-Count", send: {query: page}}
  - name: create-issue
    method: POST
    path: /api/v1/repos/mina/{repo}/issues
    auth: key
    effect: write
    params:
      repo: {}
    body:
      json:
        title: {required: true}
        labels: {type: int, list: true}
    model: issue
  - name: attach-file
    method: POST
    path: /api/v1/repos/mina/{repo}/issues/{number}/assets
    auth: key
    effect: write
    params:
      repo: {}
      number: {type: int}
    body:
      multipart:
        file: {name: attachment, from: file}
  - name: get-attachment
    path: /attachments/{id}
    auth: key
    effect: read
    params:
      id: {}
    response: {format: file, media_types: [image/*]}
