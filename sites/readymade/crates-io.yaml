# crates.io, through its API: https://crates.io/data-access#api
# It needs no key and asks for at most one request a second, which itda's pace keeps to.
spec_version: 1
site:
  name: crates-io
  title: crates.io
  base_url: https://crates.io

defaults:
  user_agent: itda

x-shared:
  crate: &crate
    name: {desc: like serde}
  release: &release
    <<: *crate
    version: {desc: an exact version from list-versions}
  limit: &limit {type: int, wire: per_page, default: 20, desc: "records per page, 100 at most"}
  page: &page
    limit: *limit
    page: {type: int, default: 1}
  linked: &linked {style: page, next: /meta/next_page, total: /meta/total, send: {query: page}}
  counted: &counted {style: page, total: /meta/total, send: {query: page}}
  crates: &crates {format: json, extract_pointer: /crates, required_pointers: [/0/name]}

models:
  crate-line: &crate-line
    name: {}
    version: {path: default_version}
    description: {}
    recent_downloads: {type: int}
    updated_at: {}
  crate:
    <<: *crate-line
    downloads: {type: int}
    keywords: {}
    categories: {}
    documentation: {}
    repository: {}
  version-line: &version-line
    version: {path: num}
    published_at: {path: created_at}
    yanked: {type: bool}
    rust_version: {}
  version:
    <<: *version-line
    license: {}
    edition: {}
    features: {}
    size: {path: crate_size, type: int}
    sha256: {path: checksum}
  dependency:
    name: {path: crate_id}
    requirement: {path: req}
    kind: {}
    optional: {type: bool}
  dependent:
    name: {path: crate}
    version: {path: num}
  owner:
    login: {}
    name: {}
    kind: {}
  category:
    slug: {}
    name: {path: category}
    crates: {path: crates_cnt, type: int}

operations:
  - name: search
    desc: Search crates
    path: /api/v1/crates
    effect: read
    evidence: https://crates.io/api/openapi.json
    query:
      q: {required: true}
      sort: {enum: [relevance, downloads, recent-downloads, recent-updates, new], default: relevance}
      <<: *page
    model: crate-line
    response: *crates
    pagination: *linked

  - name: list-packages
    desc: List the most used or the newest crates, overall or in a category
    path: /api/v1/crates
    effect: read
    evidence: https://crates.io/api/openapi.json
    query:
      sort: {enum: [downloads, recent-downloads, recent-updates, new], default: recent-downloads}
      category: {desc: a slug from list-categories}
      keyword: {}
      <<: *page
    model: crate-line
    response: *crates
    pagination: *linked

  - name: get-package
    desc: Describe a crate
    path: /api/v1/crates/{name}
    effect: read
    evidence: https://crates.io/api/openapi.json
    params: *crate
    query:
      include: {const: "keywords,categories,downloads,default_version"}
    model: crate
    response: {format: json, extract_pointer: /crate, required_pointers: [/name]}

  - name: list-versions
    desc: List a crate's versions, the highest first
    path: /api/v1/crates/{name}/versions
    effect: read
    evidence: https://crates.io/api/openapi.json
    params: *crate
    query:
      limit: *limit
      seek: {}
    model: version-line
    response: {format: json, extract_pointer: /versions, required_pointers: [/0/num]}
    pagination: {style: cursor, next: /meta/next_page, total: /meta/total, send: {query: seek}}

  - name: get-version
    desc: Describe one version of a crate, with its licence and features
    path: /api/v1/crates/{name}/{version}
    effect: read
    evidence: https://crates.io/api/openapi.json
    params: *release
    model: version
    response: {format: json, extract_pointer: /version, required_pointers: [/num]}

  - name: list-dependencies
    desc: List what one version of a crate depends on
    path: /api/v1/crates/{name}/{version}/dependencies
    effect: read
    evidence: https://crates.io/api/openapi.json
    params: *release
    model: dependency
    response: {format: json, extract_pointer: /dependencies, required_pointers: [/0/crate_id]}

  - name: list-dependents
    desc: List the crates that depend on a crate
    path: /api/v1/crates/{name}/reverse_dependencies
    effect: read
    evidence: https://crates.io/api/openapi.json
    params: *crate
    query: *page
    model: dependent
    response: {format: json, extract_pointer: /versions, required_pointers: [/0/crate]}
    pagination: *counted

  - name: list-owners
    desc: List the people and teams that may publish a crate
    path: /api/v1/crates/{name}/owners
    effect: read
    evidence: https://crates.io/api/openapi.json
    params: *crate
    model: owner
    response: {format: json, extract_pointer: /users, required_pointers: [/0/login]}

  - name: list-categories
    desc: List the top-level categories
    path: /api/v1/categories
    effect: read
    evidence: https://crates.io/api/openapi.json
    query: *page
    model: category
    response: {format: json, extract_pointer: /categories, required_pointers: [/0/slug]}
    pagination: *counted
