# Confluence Cloud, through version 2 of its REST API. Searches, downloads and
# whoami are what remains of version 1. base_url ends in /wiki.
# A token with scopes works only at https://api.atlassian.com/ex/confluence/<cloud id>/wiki.
spec_version: 1
site:
  name: confluence-cloud
  title: Confluence
  base_url: https://confluence-cloud.example/wiki

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: Authorization
    scheme: basic
    user_label: Email address
    password_label: API token
    value_from: store:confluence-cloud/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: Authorization
    scheme: basic
    value_from: store:confluence-cloud/api-key

x-shared:
  id: &id
    id: {type: int, desc: the id of a page}
  space: &space
    desc: a key or an id from list-spaces
    pattern: '\d{5,}'
    names: {read: list-spaces, args: {key: "{{space}}"}, id: /*/id, name: /*/key}
  page: &page
    limit: {type: int, default: 25, desc: records per page}
    cursor: {}
  storage: &storage {wire: body-format, const: storage}
  markup: &markup {required: true, desc: "Confluence's storage format, which is XHTML: <p>Hello</p>"}
  paged: &paged {style: cursor, next: /_links/next, send: {query: cursor}}
  counted: &counted {style: cursor, next: /_links/next, total: /totalSize, send: {query: cursor}}
  results: &results {format: json, extract_pointer: /results, required_pointers: [/0/id]}
  found: &found {format: json, extract_pointer: /results, required_pointers: [/0/title]}
  one-page: &one-page {format: json, required_pointers: [/id, /title]}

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
    space_id: {path: spaceId}
    parent_id: {path: parentId}
    version: {path: version.number, type: int}
    updated_at: {path: version.createdAt}
  page:
    <<: *page-line
    status: {}
    editor_id: {path: version.authorId}
    text: {path: body.storage.value}
  child:
    id: {}
    type: {}
    title: {}
  comment:
    id: {}
    author_id: {path: version.authorId}
    updated_at: {path: version.createdAt}
    body: {path: body.storage.value}
  attachment:
    id: {}
    name: {path: title}
    media_type: {path: mediaType}
    size: {path: fileSize, type: int}
    updated_at: {path: version.createdAt}
  space:
    id: {}
    key: {}
    name: {}
    type: {}
  user:
    id: {path: accountId}
    name: {path: displayName}

operations:
  - name: search
    desc: Search the text of pages and blog posts
    path: /rest/api/search
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v1/api-group-search/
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
    evidence: https://developer.atlassian.com/cloud/confluence/advanced-searching-using-cql/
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
    path: /api/v2/pages
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-page/#api-pages-get
    query:
      space: {<<: *space, wire: space-id}
      title: {desc: the exact title}
      status: {const: current}
      <<: *page
    model: page-line
    response: *results
    pagination: *paged

  - name: list-posts
    desc: List blog posts
    path: /api/v2/blogposts
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-blog-post/#api-blogposts-get
    query:
      space: {<<: *space, wire: space-id}
      <<: *page
    model: page-line
    response: *results
    pagination: *paged

  - name: get-page
    desc: Read a page by its title
    path: /api/v2/pages
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-page/#api-pages-get
    query:
      title: {required: true, desc: the exact title}
      space: {<<: *space, wire: space-id}
      status: {const: current}
      format: *storage
    model: page
    response:
      format: json
      extract_pointer: /results/0
      required_pointers: [/id, /title]
      fails_when:
        - {pointer: /results, equals: [], status: not_found, message: no page has that title}
        - {pointer: /results/1, message: "several spaces have a page with that title, so give space"}

  - name: get-page-by-id
    desc: Read a page by its id
    path: /api/v2/pages/{id}
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-page/#api-pages-id-get
    params: *id
    query:
      format: *storage
    model: page
    response: *one-page

  - name: get-post
    desc: Read a blog post by its id
    path: /api/v2/blogposts/{id}
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-blog-post/#api-blogposts-id-get
    params:
      id: {type: int, desc: from list-posts or search}
    query:
      format: *storage
    model: page
    response: *one-page

  - name: list-children
    desc: List the pages and folders directly below a page
    path: /api/v2/pages/{id}/direct-children
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-children/#api-pages-id-direct-children-get
    params: *id
    query: *page
    model: child
    response: *results
    pagination: *paged

  - name: list-comments
    desc: Read the comments on a page, newest first; list-replies has the answers to each
    path: /api/v2/pages/{id}/{kind}-comments
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-comment/#api-pages-id-footer-comments-get
    params:
      <<: *id
      kind: {enum: [footer, inline], default: footer, desc: those below the page or those in its text}
    query:
      format: *storage
      sort: {const: "-created-date"}
      <<: *page
    model: comment
    response: *results
    pagination: *paged

  - name: list-replies
    desc: Read the answers to a comment
    path: /api/v2/{kind}-comments/{id}/children
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-comment/#api-footer-comments-id-children-get
    params:
      id: {type: int, desc: from list-comments}
      kind: {enum: [footer, inline], default: footer, desc: as for list-comments}
    query:
      format: *storage
      <<: *page
    model: comment
    response: *results
    pagination: *paged

  - name: list-attachments
    desc: List the files attached to a page
    path: /api/v2/pages/{id}/attachments
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-attachment/#api-pages-id-attachments-get
    params: *id
    query:
      name: {wire: filename, desc: only the file with this name}
      <<: *page
    model: attachment
    response: *results
    pagination: *paged

  - name: get-attachment
    desc: Download a file attached to a page
    path: /rest/api/content/{id}/child/attachment/{name}/download
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v1/api-group-content---attachments/
    params:
      <<: *id
      name:
        desc: a name or an id from list-attachments
        pattern: 'att\d+'
        names: {read: list-attachments, args: {id: "{{id}}", name: "{{name}}"}, id: /*/id, name: /*/name}
    response: {format: file, media_types: ["*/*"]}

  - name: list-spaces
    desc: List the spaces that you can see
    path: /api/v2/spaces
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-space/#api-spaces-get
    query:
      type: {enum: [global, collaboration, knowledge_base, personal]}
      key: {wire: keys, desc: only the space with this key}
      <<: *page
    model: space
    response: *results
    pagination: *paged

  - name: whoami
    desc: Show whose key this is
    path: /rest/api/user/current
    auth: key
    effect: read
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v1/api-group-users/#api-wiki-rest-api-user-current-get
    model: user
    response:
      format: json
      required_pointers: [/displayName]
      fails_when:               # Confluence takes a dead token for none
        - {pointer: /type, equals: anonymous, status: auth_required}
        - {http: 403, status: auth_required}

  - name: create-page
    desc: Create a page
    method: POST
    path: /api/v2/pages
    auth: key-required
    effect: write
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-page/#api-pages-post
    body:
      json:
        space: {<<: *space, required: true}
        title: {required: true}
        text: *markup
        parent_id: {pattern: '\d+', desc: the id of the page to put it under}
      json_template:
        spaceId: "{{space}}"
        status: current
        title: "{{title}}"
        parentId: "{{parent_id}}"
        body: {representation: storage, value: "{{text}}"}
    model: page-line
    response: *one-page
    confirm:
      read: list-pages
      args: {space: "{{space}}", title: "{{title}}"}
      match: {pointer: /*/title, from: body.title}

  - name: edit-page
    desc: Change a page's text or title
    method: PUT
    path: /api/v2/pages/{id}
    auth: key-required
    effect: write
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-page/#api-pages-id-put
    params:
      id: {pattern: '\d+', desc: the id from get-page}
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
        id: "{{id}}"
        status: current
        title: "{{title}}"
        body: {representation: storage, value: "{{text}}"}
        version: {number: "{{new_version}}", message: "{{summary}}"}
    model: page-line
    response: *one-page
    confirm:
      read: get-page-by-id
      args: {id: "{{id}}"}
      match: {pointer: /text, from: body.text}

  - name: add-comment
    desc: Comment on a page
    method: POST
    path: /api/v2/footer-comments
    auth: key-required
    effect: write
    evidence: https://developer.atlassian.com/cloud/confluence/rest/v2/api-group-comment/#api-footer-comments-post
    body:
      json:
        id: {required: true, pattern: '\d+', desc: the page's id}
        body: *markup
      json_template:
        pageId: "{{id}}"
        body: {representation: storage, value: "{{body}}"}
    model: comment
    response: {format: json, required_pointers: [/id]}
    confirm:
      read: list-comments
      args: {id: "{{id}}"}
      match: {pointer: /*/body, from: body.body}
