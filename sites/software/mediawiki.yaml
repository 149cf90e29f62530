# MediaWiki 1.35 or later, through its Action API: https://www.mediawiki.org/wiki/API
# base_url is the folder that holds api.php. A public wiki can be read without
# signing in.
spec_version: 1
site:
  name: mediawiki
  title: MediaWiki
  base_url: https://mediawiki.example/w

defaults:
  user_agent: itda

auth:
  - name: session
    kind: browser
    login: {path: "/index.php?title=Special:UserLogin", user: wpName, password: wpPassword}
    optional: true
    verify: whoami
  - name: session-required      # the same session; a change never goes out without it
    kind: browser

x-shared:
  json: &json
    format: {const: json}
    formatversion: {const: 2}
  query: &query
    action: {const: query}
    <<: *json
  signed: &signed
    <<: *json
    assert: {const: user}       # or a dead session would edit under an IP address
    token: {const: "{{step.tokens.csrf}}"}
  tokens: &tokens
    - name: tokens
      path: /api.php?action=query&meta=tokens&format=json
      extract: {csrf: "json:/query/tokens/csrftoken"}
  # The API reports every failure with status 200.
  checked: &checked
    format: json
    fails_when:
      - {pointer: /error/code, equals: readapidenied, status: auth_required}
      - {pointer: /error/code, equals: notloggedin, status: auth_required}
      - {pointer: /error/code, equals: assertuserfailed, status: auth_required}
      - {pointer: /error/code, equals: permissiondenied, status: api_denied}
      - {pointer: /error/code, equals: protectedpage, status: api_denied}
      - {pointer: /error/code, equals: missingtitle, status: not_found}
      - {pointer: /query/pages/0/missing, status: not_found}
      - {pointer: /query/pages/0/invalid}
      - {pointer: /edit/result, equals: Failure}
      - {pointer: /upload/result, equals: Warning}
      - {pointer: /error}

models:
  found:
    title: {}
    excerpt: {decode: html}
  found-text:
    title: {}
    excerpt: {path: snippet, decode: html}
    updated_at: {path: timestamp}
  title:
    title: {}
  page:
    title: {}
    revision: {path: revid, type: int}
    text: {path: wikitext}
  section:
    section: {path: index}
    level: {type: int}
    heading: {path: line, decode: html}
  category:
    category: {}
    pages: {type: int}
  revision:
    title: {}
    revision: {path: revid, type: int}
    author: {path: user}
    date: {path: timestamp}
    summary: {path: comment}
  file:
    name: {}
    size: {type: int}
    media_type: {path: mime}
    url: {}
  wiki:
    name: {path: general.sitename}
    main_page: {path: general.mainpage}
    language: {path: general.lang}
    version: {path: general.generator}
    articles: {path: statistics.articles, type: int}
    pages: {path: statistics.pages, type: int}
  user:
    id: {type: int}
    login: {path: name}
    groups: {}
  edit:
    title: {}
    revision: {path: newrevid, type: int}
    unchanged: {path: nochange, type: bool}
  upload:
    name: {path: filename}
    url: {path: imageinfo.url}

operations:
  - name: search
    desc: Find the pages whose title or text best matches
    path: /rest.php/v1/search/page
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:REST_API/Reference#Search_pages
    query:
      q: {required: true}
      limit: {type: int, default: 20, desc: 100 at most; search-text goes further}
    model: found
    response: {format: json, extract_pointer: /pages, required_pointers: [/0/title]}

  - name: search-text
    desc: List and count every page whose text matches
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Search
    query:
      <<: *query
      list: {const: search}
      srwhat: {const: text}
      q: {wire: srsearch, required: true}
      namespace: {type: int, wire: srnamespace, desc: "0 articles (the default), 1 talk, 2 users, 4 project, 10 templates"}
      limit: {type: int, wire: srlimit, default: 20}
      offset: {type: int, wire: sroffset}
    model: found-text
    response: {<<: *checked, extract_pointer: /query/search, required_pointers: [/0/title]}
    pagination: {style: offset, next: /continue/sroffset, total: /query/searchinfo/totalhits, send: {query: offset}}

  - name: get-page
    desc: Read a page's wikitext, following a redirect
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Parsing_wikitext
    query:
      action: {const: parse}
      <<: *json
      prop: {const: wikitext|revid}
      title: {wire: page, required: true}
      section: {type: int, desc: "only this section, from list-sections; 0 is the lead"}
      follow: {wire: redirects, type: bool, encode: flag, default: true, desc: false reads a redirect itself}
    model: page
    response: {<<: *checked, extract_pointer: /parse, required_pointers: [/title, /wikitext]}

  - name: list-sections
    desc: List a page's headings, each with the section that get-page and edit-page take
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Parsing_wikitext
    query:
      action: {const: parse}
      <<: *json
      prop: {const: sections}
      title: {wire: page, required: true}
      redirects: {const: 1}
    model: section
    response: {<<: *checked, extract_pointer: /parse/sections, required_pointers: [/0/line]}

  - name: list-pages
    desc: List pages by title
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Allpages
    query:
      <<: *query
      list: {const: allpages}
      prefix: {wire: apprefix, desc: only titles that start with this}
      namespace: {type: int, wire: apnamespace, desc: "0 articles (the default), 1 talk, 2 users, 4 project, 10 templates"}
      limit: {type: int, wire: aplimit, default: 50}
      apcontinue: {}
    model: title
    response: {<<: *checked, extract_pointer: /query/allpages, required_pointers: [/0/title]}
    pagination: {style: cursor, next: /continue/apcontinue, send: {query: apcontinue}}

  - name: list-categories
    desc: List categories with their sizes
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Allcategories
    query:
      <<: *query
      list: {const: allcategories}
      acprop: {const: size}
      prefix: {wire: acprefix, desc: only names that start with this}
      limit: {type: int, wire: aclimit, default: 50}
      accontinue: {}
    model: category
    response: {<<: *checked, extract_pointer: /query/allcategories, required_pointers: [/0/category]}
    pagination: {style: cursor, next: /continue/accontinue, send: {query: accontinue}}

  - name: list-category-members
    desc: List the pages in a category
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Categorymembers
    params:
      category: {desc: a name from list-categories}
    query:
      <<: *query
      list: {const: categorymembers}
      cmtitle: {const: "Category:{{category}}"}
      limit: {type: int, wire: cmlimit, default: 50}
      cmcontinue: {}
    model: title
    response: {<<: *checked, extract_pointer: /query/categorymembers, required_pointers: [/0/title]}
    pagination: {style: cursor, next: /continue/cmcontinue, send: {query: cmcontinue}}

  - name: list-backlinks
    desc: List the pages that link to a page
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Backlinks
    query:
      <<: *query
      list: {const: backlinks}
      title: {wire: bltitle, required: true}
      limit: {type: int, wire: bllimit, default: 50}
      blcontinue: {}
    model: title
    response: {<<: *checked, extract_pointer: /query/backlinks, required_pointers: [/0/title]}
    pagination: {style: cursor, next: /continue/blcontinue, send: {query: blcontinue}}

  - name: list-revisions
    desc: List a page's history, newest first
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Revisions
    query:
      <<: *query
      prop: {const: revisions}
      title: {wire: titles, required: true}
      limit: {type: int, wire: rvlimit, default: 20}
      rvcontinue: {}
    model: revision
    response: {<<: *checked, extract_pointer: /query/pages/0/revisions, required_pointers: [/0/revid]}
    pagination: {style: cursor, next: /continue/rvcontinue, send: {query: rvcontinue}}

  - name: list-recent-changes
    desc: List the latest edits across the wiki
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:RecentChanges
    query:
      <<: *query
      list: {const: recentchanges}
      rctype: {const: edit|new}
      rcprop: {const: title|ids|user|timestamp|comment}
      author: {wire: rcuser, desc: a user's name}
      limit: {type: int, wire: rclimit, default: 20}
      rccontinue: {}
    model: revision
    response: {<<: *checked, extract_pointer: /query/recentchanges, required_pointers: [/0/title]}
    pagination: {style: cursor, next: /continue/rccontinue, send: {query: rccontinue}}

  - name: list-files
    desc: List uploaded files by name
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Allimages
    query:
      <<: *query
      list: {const: allimages}
      aiprop: {const: url|size|mime}
      prefix: {wire: aiprefix, desc: only names that start with this}
      limit: {type: int, wire: ailimit, default: 50}
      aicontinue: {}
    model: file
    response: {<<: *checked, extract_pointer: /query/allimages, required_pointers: [/0/name]}
    pagination: {style: cursor, next: /continue/aicontinue, send: {query: aicontinue}}

  - name: get-attachment
    desc: Download an uploaded file
    path: /index.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/Help:Linking_to_files
    query:
      title: {const: "Special:Redirect/file"}
      name: {wire: wpvalue, required: true, desc: from list-files}
    response: {format: file, media_types: ["*/*"]}

  - name: list-watchlist
    desc: List the pages that you watch
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Watchlistraw
    query:
      <<: *query
      list: {const: watchlistraw}
      limit: {type: int, wire: wrlimit, default: 50}
      wrcontinue: {}
    model: title
    response: {<<: *checked, extract_pointer: /watchlistraw, required_pointers: [/0/title]}
    pagination: {style: cursor, next: /continue/wrcontinue, send: {query: wrcontinue}}

  - name: get-wiki
    desc: Show the wiki's name, main page, language and size
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Siteinfo
    query:
      <<: *query
      meta: {const: siteinfo}
      siprop: {const: general|statistics}
    model: wiki
    response: {<<: *checked, extract_pointer: /query, required_pointers: [/general/sitename]}

  - name: whoami
    desc: Show who is signed in
    path: /api.php
    auth: session
    effect: read
    evidence: https://www.mediawiki.org/wiki/API:Userinfo
    query:
      <<: *query
      meta: {const: userinfo}
      uiprop: {const: groups}
      assert: {const: user}
    model: user
    response: {<<: *checked, extract_pointer: /query/userinfo, required_pointers: [/name]}

  - name: edit-page
    desc: Create a page, or change its text or one section of it
    method: POST
    path: /api.php
    auth: session-required
    effect: write
    evidence: https://www.mediawiki.org/wiki/API:Edit
    preflight: *tokens
    current:
      read: get-page
      args: &edited {title: "{{title}}", section: "{{section}}", follow: "false"}
      title: /title
      values: {text: /text, revision: /revision}
      version: revision
    body:
      form:
        action: {const: edit}
        title: {required: true}
        section: {type: int, desc: "only this section, from list-sections; 0 is the lead"}
        text: {required: true, desc: "wikitext; replaces the whole page, or the whole section with its heading"}
        summary: {desc: what changed and why}
        revision: {type: int, wire: baserevid, desc: the one that the text started from; the present one if left out}
        <<: *signed
    model: edit
    response: {<<: *checked, extract_pointer: /edit, required_pointers: [/title]}
    confirm:
      read: get-page
      args: *edited
      match: {pointer: /text, from: body.text}

  - name: add-section
    desc: Add a section at the end of a page, such as a topic on a talk page
    method: POST
    path: /api.php
    auth: session-required
    effect: write
    evidence: https://www.mediawiki.org/wiki/API:Edit
    preflight: *tokens
    body:
      form:
        action: {const: edit}
        section: {const: new}
        title: {required: true, desc: the page's title}
        heading: {wire: sectiontitle, required: true}
        text: {required: true, desc: wikitext}
        summary: {const: "{{heading}}"}
        <<: *signed
    model: edit
    response: {<<: *checked, extract_pointer: /edit, required_pointers: [/title]}
    confirm:
      read: list-revisions
      args: {title: "{{title}}"}
      match: {pointer: /*/summary, from: body.heading}

  - name: upload-file
    desc: Upload a file
    method: POST
    path: /api.php
    auth: session-required
    effect: write
    evidence: https://www.mediawiki.org/wiki/API:Upload
    preflight: *tokens
    current:                    # so that the review says whether the name is taken
      read: get-page
      args: {title: "File:{{name}}", follow: "false"}
      title: /title
    body:
      multipart:
        fields:
          action: {const: upload}
          name: {wire: filename, required: true, desc: "its name on the wiki, like Plan.png"}
          summary: {wire: comment}
          # Not a bool: MediaWiki reads any value, even false, as yes.
          overwrite: {wire: ignorewarnings, enum: ["yes"], desc: go on although the name is taken or the file is a duplicate}
          <<: *signed
        file: {name: file, from: file}
    model: upload
    response: {<<: *checked, extract_pointer: /upload, required_pointers: [/filename]}
