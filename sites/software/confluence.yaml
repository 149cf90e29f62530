# Confluence Data Center, through version 1 of its REST API.
# The key is the whole Authorization value: "Bearer <token>". Public spaces need none.
spec_version: 1
site:
  name: confluence
  title: Confluence
  base_url: https://confluence.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: Authorization
    value_from: store:confluence/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: Authorization
    value_from: store:confluence/api-key

x-shared:
  id: &id
    id: {type: int, desc: the id of a page or a blog post}
  space: &space {wire: spaceKey, desc: a key from list-spaces}
  page: &page
    limit: {type: int, default: 25, desc: records per page}
    offset: {type: int, wire: start, default: 0}
  lines: &lines
    expand: {const: "space,version"}
    <<: *page
  whole: &whole {const: "space,version,ancestors,body.storage"}
  markup: &markup {required: true, desc: "Confluence's storage format, which is XHTML: <p>Hello</p>"}
  paged: &paged {style: offset, next: /_links/next, send: {query: offset}}
  counted: &counted {style: offset, total: /totalSize, send: {query: offset}}
  results: &results {format: json, extract_pointer: /results, required_pointers: [/0/id]}
  found: &found {format: json, extract_pointer: /results, required_pointers: [/0/title]}

models:
  found:
    id: {path: content.id}
    type: {path: content.type}
    title: {path: content.title}
    space: {path: resultGlobalContainer.title}
    excerpt: {decode: html}
    updated_at: {path: lastModified}
  page-line: &page-line
    id: {}
    title: {}
    space: {path: space.key}
    version: {path: version.number, type: int}
    editor: {path: version.by.displayName}
    updated_at: {path: version.when}
  page:
    <<: *page-line
    ancestors: {path: ancestors.title}
    text: {path: body.storage.value}
  comment:
    id: {}
    author: {path: version.by.displayName}
    updated_at: {path: version.when}
    body: {path: body.view.value, decode: html}
  attachment:
    name: {path: title}
    updated_at: {path: version.when}
  space:
    key: {}
    name: {}
    type: {}
  user:
    login: {path: username}
    name: {path: displayName}

operations:
  - name: search
    desc: Search the text of pages and blog posts
    path: /rest/api/search
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/server/confluence/advanced-searching-using-cql/
    params:
      q: {encode: quote, desc: words in the title or the text}
    query:
      cql: {const: "type in (page, blogpost) and text ~ {{q}}"}
      <<: *page
    model: found
    response: *found
    pagination: *counted

  - name: search-cql
    desc: List the content that a CQL query selects
    path: /rest/api/search
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/server/confluence/advanced-searching-using-cql/
    query:
      cql:
        default: type = page order by lastmodified desc
        desc: like space = DEV and label = runbook order by lastmodified desc
      <<: *page
    model: found
    response: *found
    pagination: *counted

  - name: list-pages
    desc: List pages
    path: /rest/api/content
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content-getContent
    query:
      type: {const: page}
      space: *space
      title: {desc: the exact title}
      <<: *lines
    model: page-line
    response: *results
    pagination: *paged

  - name: list-posts
    desc: List blog posts
    path: /rest/api/content
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content-getContent
    query:
      type: {const: blogpost}
      space: *space
      <<: *lines
    model: page-line
    response: *results
    pagination: *paged

  - name: get-page
    desc: Read a page by its title
    path: /rest/api/content
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content-getContent
    query:
      type: {const: page}
      title: {required: true, desc: the exact title}
      space: {wire: spaceKey, desc: a key from list-spaces; needed when several spaces have the title}
      expand: *whole
    model: page
    response:
      format: json
      extract_pointer: /results/0
      required_pointers: [/id, /title]
      fails_when:
        - {pointer: /size, equals: 0, status: not_found, message: no page has that title}
        - {pointer: /results/1, message: "several spaces have a page with that title, so give space"}

  - name: get-page-by-id
    desc: Read a page or a blog post by its id
    path: /rest/api/content/{id}
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content-getContentById
    params: *id
    query:
      expand: *whole
    model: page
    response: {format: json, required_pointers: [/id, /title]}

  - name: list-children
    desc: List the pages directly below a page
    path: /rest/api/content/{id}/child/page
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content/{id}/child-childrenOfType
    params: *id
    query: *lines
    model: page-line
    response: *results
    pagination: *paged

  - name: list-comments
    desc: Read the comments on a page, replies included
    path: /rest/api/content/{id}/child/comment
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content/{id}/child-commentsOfContent
    params: *id
    query:
      depth: {const: all}
      expand: {const: "version,body.view"}
      <<: *page
    model: comment
    response: *results
    pagination: *paged

  - name: list-attachments
    desc: List the files attached to a page
    path: /rest/api/content/{id}/child/attachment
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content/{id}/child/attachment-getAttachments
    params: *id
    query:
      expand: {const: version}
      <<: *page
    model: attachment
    response: *results
    pagination: *paged

  - name: get-attachment
    desc: Download a file attached to a page
    path: /download/attachments/{id}/{name}
    auth: key
    effect: read
    evidence: the download link in https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content/{id}/child/attachment-getAttachments
    params:
      <<: *id
      name: {desc: from list-attachments}
    response: {format: file, media_types: ["*/*"]}

  - name: list-spaces
    desc: List the spaces that you can see
    path: /rest/api/space
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/space-spaces
    query:
      type: {enum: [global, personal]}
      <<: *page
    model: space
    response: *results
    pagination: *paged

  - name: whoami
    desc: Show whose key this is
    path: /rest/api/user/current
    auth: key
    effect: read
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/user-getCurrent
    model: user
    response:
      format: json
      required_pointers: [/displayName]
      fails_when:
        - {pointer: /type, equals: anonymous, status: auth_required}

  - name: create-page
    desc: Create a page
    method: POST
    path: /rest/api/content
    auth: key-required
    effect: write
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content-createContent
    body:
      json:
        space: {required: true, desc: a key from list-spaces}
        title: {required: true}
        text: *markup
        parent_id: {type: int, desc: the page to put it under}
      json_template:
        type: page
        title: "{{title}}"
        space: {key: "{{space}}"}
        ancestors: [{id: "{{parent_id}}"}]
        body: {storage: {value: "{{text}}", representation: storage}}
    model: page-line
    response: {format: json, required_pointers: [/id]}
    confirm:
      read: list-pages
      args: {space: "{{space}}", title: "{{title}}"}
      match: {pointer: /*/title, from: body.title}

  - name: edit-page
    desc: Change a page's text or title
    method: PUT
    path: /rest/api/content/{id}
    auth: key-required
    effect: write
    evidence: https://docs.atlassian.com/ConfluenceServer/rest/latest/#api/content-update
    params:
      id: {type: int, desc: from get-page}
    current:
      read: get-page-by-id
      args: {id: "{{id}}"}
      title: /title
      values: {title: /title, text: /text, new_version: /version}
      next_version: new_version
      partial: true
    body:
      json:
        title: {required: true, desc: another title renames the page}
        text: *markup
        new_version: {type: int, required: true, desc: "the version that the text started from, plus 1; the next one if left out"}
        summary: {desc: what changed and why}
      json_template:
        type: page
        title: "{{title}}"
        version: {number: "{{new_version}}", message: "{{summary}}"}
        body: {storage: {value: "{{text}}", representation: storage}}
    model: page-line
    response: {format: json, required_pointers: [/id]}
    confirm:
      read: get-page-by-id
      args: {id: "{{id}}"}
      match: {pointer: /text, from: body.text}

  - name: add-comment
    desc: Comment on a page
    method: POST
    path: /rest/api/content
    auth: key-required
    effect: write
    evidence: https://developer.atlassian.com/server/confluence/confluence-rest-api-examples/
    body:
      json:
        id: {type: int, required: true, desc: the page's id}
        body: *markup
      json_template:
        type: comment
        container: {id: "{{id}}", type: page}
        body: {storage: {value: "{{body}}", representation: storage}}
    model: comment
    response: {format: json, required_pointers: [/id]}
