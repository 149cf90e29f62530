# An npm registry, through the API that the npm client uses. `itda add npm` fills
# in base_url with the registry that you install from, so a mirror works too.
spec_version: 1
site:
  name: npm
  title: npm
  base_url: https://npm.example

defaults:
  user_agent: itda

auth:
  - name: key                   # only a private registry or package needs one
    kind: header
    header: Authorization
    prefix: "Bearer "
    value_from: store:npm/api-key
    optional: true

x-shared:
  package: &package
    name: {desc: like express or @types/node}
  # A package's document describes every version, and reaches tens of megabytes.
  document: &document {format: json, max_bytes: 67108864}

models:
  found:
    name: {path: package.name}
    version: {path: package.version}
    description: {path: package.description}
    published_at: {path: package.date}
    weekly_downloads: {path: downloads.weekly, type: int}
  package:
    name: {}
    description: {}
    latest: {path: version}
    deprecated: {}
    license: {}
    homepage: {}
    repository: {path: repository.url}
    maintainers: {path: maintainers.name}
  versions:
    name: {}
    tags: {path: dist-tags}
    updated_at: {path: modified}
    versions: {path: versions.*.version}
  version:
    name: {}
    version: {}
    description: {}
    license: {}
    deprecated: {}
    engines: {}
    dependencies: {}
    peer_dependencies: {path: peerDependencies}
    repository: {path: repository.url}
    tarball: {path: dist.tarball}
    integrity: {path: dist.integrity}
  readme:
    name: {}
    text: {path: readme}

operations:
  - name: search
    desc: Search packages
    path: /-/v1/search
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/REGISTRY-API.md#get-v1search
    query:
      q: {wire: text, required: true, desc: "words, and filters such as keywords:cli or maintainer:login"}
      limit: {type: int, wire: size, default: 20, desc: "records per page, 250 at most"}
      offset: {type: int, wire: from, default: 0}
    model: found
    response: {format: json, extract_pointer: /objects, required_pointers: [/0/package/name]}
    pagination: {style: offset, total: /total, send: {query: offset}}

  - name: get-package
    desc: Describe a package as of its latest version
    path: /{name}/latest
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/REGISTRY-API.md#getpackageversion
    params: *package
    model: package
    response: {format: json, required_pointers: [/name, /version]}

  - name: get-version
    desc: Describe one version of a package, with its dependencies
    path: /{name}/{version}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/REGISTRY-API.md#getpackageversion
    params:
      <<: *package
      version: {default: latest, desc: an exact version or a tag}
    model: version
    response: {format: json, required_pointers: [/name, /version]}

  - name: list-versions
    desc: List a package's versions and tags
    path: /{name}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/responses/package-metadata.md
    params: *package
    headers:                    # the abbreviated document
      Accept: application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8
    model: versions
    response: {<<: *document, required_pointers: [/name, /versions]}

  - name: list-releases
    desc: Show when each version of a package was published; slow for one with thousands
    path: /{name}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/responses/package-metadata.md
    params: *package
    response: {<<: *document, extract_pointer: /time}

  - name: get-readme
    desc: Read a package's README
    path: /{name}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/responses/package-metadata.md
    params: *package
    model: readme
    response: {<<: *document, required_pointers: [/name]}

  - name: ping
    desc: Check that the registry answers
    path: /-/ping
    auth: key
    effect: read
    evidence: https://docs.npmjs.com/cli/commands/npm-ping
    response: {format: json}
