# Discourse, through the JSON behind its pages: https://docs.discourse.org/
# A public forum can be read without a key. The key is an administrator's API key
# for a single user, which has 64 digits, or a user API key, which has 32.
spec_version: 1
site:
  name: discourse
  title: Discourse
  base_url: https://discourse.example

defaults:
  user_agent: itda

auth:
  - name: key
    kind: header
    header: User-Api-Key
    header_for: {Api-Key: "[0-9a-f]{64}"}
    value_from: store:discourse/api-key
    optional: true
  # The same key, for changes, and for reads that Discourse would answer with
  # 403 or 404 when there is none.
  - name: key-required
    kind: header
    header: User-Api-Key
    header_for: {Api-Key: "[0-9a-f]{64}"}
    value_from: store:discourse/api-key
    verify: whoami

x-shared:
  topic: &topic
    topic_id: {type: int}
  page: &page {type: int, default: 0, desc: the first is 0}
  paged: &paged {style: page, send: {query: page}}
  linked: &linked {style: page, next: /topic_list/more_topics_url, send: {query: page}}
  topics: &topics {format: json, extract_pointer: /topic_list/topics, required_pointers: [/0/id, /0/title]}
  posted: &posted {read: list-posts, match: {pointer: /*/source, from: body.body}}

models:
  found:
    topic_id: {type: int}
    post_id: {path: id, type: int}
    author: {path: username}
    created_at: {}
    excerpt: {path: blurb, decode: html}
  topic-line: &topic-line
    topic_id: {path: id, type: int}
    title: {}
    category_id: {type: int}
    posts: {path: posts_count, type: int}
    views: {type: int}
    updated_at: {path: last_posted_at}
  topic:
    <<: *topic-line
    author: {path: details.created_by.username}
    created_at: {}
    closed: {type: bool}
    tags: {}
  post-line: &post-line
    post_id: {path: id, type: int}
    number: {path: post_number, type: int}
    author: {path: username}
    created_at: {}
  reply:
    <<: *post-line
    reply_to: {path: reply_to_post_number, type: int}
    body: {path: cooked, decode: html}
  post: &post
    <<: *post-line
    topic_id: {type: int}
    source: {path: raw}
  latest-post:
    title: {path: topic_title}
    <<: *post
  category:
    id: {type: int}
    slug: {}
    name: {}
    topics: {path: topic_count, type: int}
    description: {path: description_text}
    subcategory_ids: {}
    subcategory_slugs: {path: subcategory_list.slug}
    subcategory_names: {path: subcategory_list.name}
  tag:
    name: {path: text}
    topics: {path: count, type: int}
  notification:
    type: {path: notification_type, type: int}
    read: {type: bool}
    created_at: {}
    topic_id: {type: int}
    number: {path: post_number, type: int}
    slug: {}
  user:
    id: {type: int}
    login: {path: username}
    name: {}
    title: {}
    trust_level: {type: int}
    last_seen_at: {}

operations:
  - name: search
    desc: Search posts
    path: /search.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Search/operation/search
    query:
      q: {required: true, desc: "words, and filters such as @login, #category, in:title, after:2026-01-31 or order:latest"}
      page: {type: int, default: 1}
    model: found
    response:
      format: json
      extract_pointer: /posts
      required_pointers: [/0/topic_id]
      fails_when:
        - {pointer: /grouped_search_result/error, status: request_failed, message: the forum is too busy to search}
    pagination: {style: page, more: /grouped_search_result/more_full_page_results, send: {query: page}}

  - name: list-topics
    desc: List topics, the most recently active first
    path: /latest.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Topics/operation/listLatestTopics
    query:
      order: {enum: [activity, created, views, posts, likes]}
      page: *page
    model: topic-line
    response: *topics
    pagination: *linked

  - name: list-top-topics
    desc: List the most popular topics of a period
    path: /top.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Topics/operation/listTopTopics
    query:
      period: {enum: [daily, weekly, monthly, quarterly, yearly, all], default: monthly}
      page: *page
    model: topic-line
    response: *topics
    pagination: *linked

  - name: list-category-topics
    desc: List the topics in a category
    path: /c/{slug}/{id}.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Categories/operation/listCategoryTopics
    params:
      slug: {desc: from list-categories}
      id: {type: int, desc: from list-categories}
    query:
      page: *page
    model: topic-line
    response: *topics
    pagination: *linked

  - name: get-topic
    desc: Show a topic's title, author and size; list-topic-posts has its text
    path: /t/{topic_id}.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Topics/operation/getTopic
    params: *topic
    model: topic
    response: {format: json, required_pointers: [/id, /title]}

  - name: list-topic-posts
    desc: Read a topic's posts, oldest first
    path: /t/{topic_id}.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Topics/operation/getTopic
    params: *topic
    query:
      page: {type: int, default: 1}
    model: reply
    response: {format: json, extract_pointer: /post_stream/posts, required_pointers: [/0/id, /0/cooked]}
    pagination: *paged

  - name: list-posts
    desc: Read the newest posts across the forum
    path: /posts.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Posts/operation/listPosts
    query:
      before: {type: int, desc: "a post_id, to read those older than it"}
    model: latest-post
    response: {format: json, extract_pointer: /latest_posts, required_pointers: [/0/id]}

  - name: get-post
    desc: Read a post's Markdown source
    path: /posts/{post_id}.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Posts/operation/getPost
    params:
      post_id: {type: int}
    model: post
    response: {format: json, required_pointers: [/id, /raw]}

  - name: list-categories
    desc: List categories, each with its subcategories
    path: /categories.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Categories/operation/listCategories
    query:
      include_subcategories: {const: true}
    model: category
    response: {format: json, extract_pointer: /category_list/categories, required_pointers: [/0/id, /0/slug]}

  - name: list-tags
    desc: List tags, which search takes as tags:name
    path: /tags.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Tags/operation/listTags
    model: tag
    response: {format: json, extract_pointer: /tags, required_pointers: [/0/text]}

  - name: get-user
    desc: Read a member's profile
    path: /u/{username}.json
    auth: key
    effect: read
    evidence: https://docs.discourse.org/#tag/Users/operation/getUser
    params:
      username: {}
    model: user
    response: {format: json, extract_pointer: /user, required_pointers: [/username]}

  - name: list-notifications
    desc: List your notifications, newest first
    path: /notifications.json
    auth: key-required
    effect: read
    evidence: https://docs.discourse.org/#tag/Notifications/operation/getNotifications
    model: notification
    response: {format: json, extract_pointer: /notifications, required_pointers: [/0/id]}

  - name: whoami
    desc: Show whose key this is
    path: /session/current.json
    auth: key-required
    effect: read
    evidence: the session_info scope in https://meta.discourse.org/t/user-api-keys-specification/48536
    model: user
    response:
      format: json
      extract_pointer: /current_user
      required_pointers: [/username]
      fails_when:
        - {http: 403, status: auth_required}   # Discourse's answer to a wrong key

  # A post that waits for a moderator has no id yet, so these two declare no response.
  - name: create-topic
    desc: Start a topic; no data comes back if it waits for a moderator
    method: POST
    path: /posts.json
    auth: key-required
    effect: write
    evidence: https://docs.discourse.org/#tag/Posts/operation/createTopicPostPM
    body:
      json:
        title: {required: true}
        body: {wire: raw, required: true, desc: Markdown}
        category_id: {type: int, wire: category, desc: from list-categories}
    model: post
    confirm: *posted

  - name: create-post
    desc: Reply to a topic; no data comes back if it waits for a moderator
    method: POST
    path: /posts.json
    auth: key-required
    effect: write
    evidence: https://docs.discourse.org/#tag/Posts/operation/createTopicPostPM
    body:
      json:
        topic_id: {type: int, required: true}
        body: {wire: raw, required: true, desc: Markdown}
        reply_to: {type: int, wire: reply_to_post_number, desc: a post's number in the topic}
    model: post
    confirm: *posted

  - name: update-post
    desc: Change a post's text
    method: PUT
    path: /posts/{post_id}.json
    auth: key-required
    effect: write
    evidence: https://docs.discourse.org/#tag/Posts/operation/updatePost
    params:
      post_id: {type: int}
    current:
      read: get-post
      args: {post_id: "{{post_id}}"}
      values: {body: /source}
      partial: true
    body:
      json:
        body: {required: true, desc: Markdown; replaces the whole of get-post's source}
        summary: {desc: what changed and why}
      json_template:
        post: {raw: "{{body}}", edit_reason: "{{summary}}"}
    model: post
    response: {format: json, extract_pointer: /post, required_pointers: [/id]}
    confirm:
      read: get-post
      args: {post_id: "{{post_id}}"}
      match: {pointer: /source, from: body.body}
