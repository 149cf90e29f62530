site: {name: tracker, base_url: "%s"}
operations:
  - name: list-issues
    desc: List the issues
    path: /issues
    effect: read
    query: {label: {}, page: {type: int}}
    response:
      format: html
      html:
        items: tr.issue
        fields:
          id: {selector: td.id}
          title: {selector: td.title a, required: true}
          label: {selector: td.label}
          state: {selector: td.state}
    pagination: {style: page, next: "css:a[rel=next]@href", send: {query: page}}
  - name: get-issue
    desc: Read an issue
    path: /issues/{id}
    effect: read
    params: {id: {}}
    response:
      format: html
      html:
        page:
          title: {selector: h1, required: true}
          state: {selector: p.state}
          text: {selector: div.text}
          files: {selector: .files a, attribute: href, part: "/files/{name}", list: true}
  - name: update-issue
    desc: Change an issue
    method: POST
    path: /issues/{id}/edit
    params: {id: {}}
    form: {page: "/issues/{id}/edit", selector: "#edit"}
    body:
      form: {title: {}, text: {}, state: {}}
  - name: get-file
    desc: Download an attachment
    path: /files/{name}
    effect: read
    params: {name: {}}
    response: {format: file, media_types: ["*/*"]}
  - name: get-handbook
    desc: Read the handbook
    path: /handbook
    effect: read
    response:
      format: html
      html:
        page:
          text: {selector: div.text, markdown: true, required: true}
  - name: update-handbook
    desc: Change the handbook
    method: POST
    path: /handbook/edit
    form: {page: /handbook/edit, selector: "#edit"}
    body:
      form: {text: {}}
