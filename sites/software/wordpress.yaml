# WordPress, through its REST API: https://developer.wordpress.org/rest-api/reference/
# Published posts can be read without a key. The key is user:application-password.
# WordPress may treat a wrong one as none, so only whoami shows that it is dead.
spec_version: 1
site:
  name: wordpress
  title: WordPress
  base_url: https://wordpress.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: Authorization
    scheme: basic
    value_from: store:wordpress/api-key
    optional: true
    verify: whoami
  - name: key-required          # the same key; a change never goes out without it
    kind: header
    header: Authorization
    scheme: basic
    value_from: store:wordpress/api-key

x-shared:
  id: &id
    id: {type: int}
  page: &page
    limit: {type: int, wire: per_page, default: 20, desc: "records per page, 100 at most"}
    page: {type: int, default: 1}
  find: &find
    q: {wire: search, desc: only those with these words}
    <<: *page
  context: &context {enum: [view, edit], desc: "edit adds the raw text, which an edit must start from; needs the key"}
  status: &status {enum: [publish, draft, pending, private, future, any], desc: all but publish (the default) need the key}
  line: &line {const: "id,title,status,date,link"}
  whole: &whole {const: "id,title,status,date,modified,link,author,parent,categories,tags,content"}
  ids: &ids {type: int, list: true, join: ",", wire: include, desc: only those with these ids}
  categories: &categories {read: list-categories, args: {ids: "{{categories}}", limit: "100"}, id: /*/id, name: /*/name}
  tags: &tags {read: list-tags, args: {ids: "{{tags}}", limit: "100"}, id: /*/id, name: /*/name}
  # Not the Link header: without pretty links it names another path.
  paged: &paged {style: page, total: "header:X-WP-Total", send: {query: page}}
  records: &records {format: json, required_pointers: [/0/id]}
  record: &record {format: json, required_pointers: [/id]}

models:
  found:
    id: {type: int}
    type: {path: subtype}
    title: {decode: html}
    url: {}
  post:
    id: {type: int}
    title: {path: title.rendered, decode: html}
    raw_title: {path: title.raw}
    status: {}
    date: {}
    updated_at: {path: modified}
    author_id: {path: author, type: int}
    parent_id: {path: parent, type: int}
    categories: {}
    tags: {}
    url: {path: link}
    body: {path: content.rendered, decode: html}
    raw_body: {path: content.raw}
  comment:
    id: {type: int}
    post_id: {path: post, type: int}
    author: {path: author_name}
    date: {}
    status: {}
    body: {path: content.rendered, decode: html}
    raw_body: {path: content.raw}
  term:
    id: {type: int}
    name: {decode: html}
    posts: {path: count, type: int}
  media:
    id: {type: int}
    title: {path: title.rendered, decode: html}
    media_type: {path: mime_type}
    post_id: {path: post, type: int}
    url: {path: source_url}
  user:
    id: {type: int}
    name: {}
    login: {path: username}
    roles: {}

operations:
  - name: search
    desc: Search published posts and pages
    path: /wp-json/wp/v2/search
    query:
      q: {wire: search, required: true}
      _fields: {const: "id,subtype,title,url"}
      <<: *page
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/search-results/
    model: found
    response: *records
    pagination: *paged

  - name: list-posts
    desc: List posts, newest first
    path: /wp-json/wp/v2/posts
    query:
      status: *status
      categories: {type: int, list: true, join: ",", desc: ids from list-categories}
      tags: {type: int, list: true, join: ",", desc: ids from list-tags}
      author_id: {type: int, wire: author, desc: from list-users}
      after: {desc: "published after this time, like 2026-01-31T00:00:00"}
      sort: {wire: orderby, enum: [date, modified, id]}
      context: *context
      _fields: *line
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/posts/#list-posts
    model: post
    response: *records
    pagination: *paged

  - name: get-post
    desc: Read a post
    path: /wp-json/wp/v2/posts/{id}
    query:
      context: *context
      _fields: *whole
    params: *id
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/posts/#retrieve-a-post
    model: post
    response: *record

  - name: list-pages
    desc: List pages, newest first
    path: /wp-json/wp/v2/pages
    query:
      status: *status
      _fields: *line
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/pages/#list-pages
    model: post
    response: *records
    pagination: *paged

  - name: get-page-by-id
    desc: Read a page
    path: /wp-json/wp/v2/pages/{id}
    query:
      context: *context
      _fields: *whole
    params: *id
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/pages/#retrieve-a-page
    model: post
    response: *record

  - name: list-comments
    desc: List comments, newest first
    path: /wp-json/wp/v2/comments
    query:
      post_id: {type: int, wire: post}
      status: {enum: [approve, hold, spam], desc: all but approve (the default) need the key}
      context: *context
      _fields: {const: "id,post,author_name,date,content"}
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/comments/#list-comments
    model: comment
    response: *records
    pagination: *paged

  - name: list-categories
    desc: List categories with their sizes
    path: /wp-json/wp/v2/categories
    query:
      ids: *ids
      _fields: {const: "id,name,count"}
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/categories/#list-categories
    model: term
    response: *records
    pagination: *paged

  - name: list-tags
    desc: List tags with their sizes
    path: /wp-json/wp/v2/tags
    query:
      ids: *ids
      _fields: {const: "id,name,count"}
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/tags/#list-tags
    model: term
    response: *records
    pagination: *paged

  - name: list-users
    desc: List authors
    path: /wp-json/wp/v2/users
    query:
      _fields: {const: "id,name"}
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/users/#list-users
    model: user
    response: *records
    pagination: *paged

  - name: list-media
    desc: List the media library, newest first
    path: /wp-json/wp/v2/media
    query:
      post_id: {type: int, wire: parent}
      _fields: {const: "id,title,mime_type,post,source_url"}
      <<: *find
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/media/#list-media
    model: media
    response: *records
    pagination: *paged

  - name: get-attachment
    desc: Download a file from the media library
    path: /wp-content/uploads/{path}
    params:
      path: {slashes: true, desc: "what follows /uploads/ in its url, like 2026/01/plan.png"}
    effect: read
    evidence: the source_url in https://developer.wordpress.org/rest-api/reference/media/
    response: {format: file, media_types: ["*/*"]}

  - name: whoami
    desc: Show whose key this is
    path: /wp-json/wp/v2/users/me
    query:
      context: {const: edit}
      _fields: {const: "id,name,username,roles"}
    auth: key
    effect: read
    evidence: https://developer.wordpress.org/rest-api/reference/users/#retrieve-a-user-2
    model: user
    response: *record

  - name: create-post
    desc: Write a post, as a draft unless status says otherwise
    method: POST
    path: /wp-json/wp/v2/posts
    query:
      _fields: *line
    body:
      json:
        title: {required: true}
        body: {wire: content, desc: HTML or block markup}
        status: {enum: [draft, pending, private, publish], default: draft}
        categories: {type: int, list: true, desc: ids from list-categories, names: *categories}
        tags: {type: int, list: true, desc: ids from list-tags, names: *tags}
    auth: key-required
    effect: write
    evidence: https://developer.wordpress.org/rest-api/reference/posts/#create-a-post
    model: post
    response: *record
    confirm:
      read: list-posts
      args: {status: any, sort: id, context: edit}
      match: {pointer: /*/raw_title, from: body.title}

  - name: update-post
    desc: Publish, withdraw or reword a post; what you leave out stays
    method: POST
    path: /wp-json/wp/v2/posts/{id}
    query:
      _fields: *line
    params: *id
    current:
      read: get-post
      args: {id: "{{id}}", context: edit}
      title: /raw_title
      values: {title: /raw_title, body: /raw_body, status: /status, categories: /categories, tags: /tags}
      partial: true
    body:
      json:
        title: {}
        body: {wire: content, desc: replaces the whole text; start from get-post's raw_body}
        status: {enum: [draft, pending, private, publish]}
        categories: {type: int, list: true, desc: ids; replaces the whole list, names: *categories}
        tags: {type: int, list: true, desc: ids; replaces the whole list, names: *tags}
    auth: key-required
    effect: write
    evidence: https://developer.wordpress.org/rest-api/reference/posts/#update-a-post
    model: post
    response: *record
    confirm:
      read: get-post
      args: {id: "{{id}}", context: edit}
      match: {pointer: /raw_body, from: body.body}

  - name: add-comment
    desc: Comment on a post
    method: POST
    path: /wp-json/wp/v2/comments
    query:
      _fields: {const: "id,post,status"}
    body:
      json:
        post_id: {type: int, wire: post, required: true}
        body: {wire: content, required: true}
        reply_to: {type: int, wire: parent, desc: a comment's id}
    auth: key-required
    effect: write
    evidence: https://developer.wordpress.org/rest-api/reference/comments/#create-a-comment
    model: comment
    response: *record
    confirm:
      read: list-comments
      args: {post_id: "{{post_id}}", context: edit}
      match: {pointer: /*/raw_body, from: body.body}
