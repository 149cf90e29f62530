# An npm registry, through the API that the npm client uses. `itda add npm` fills
# in base_url with the registry that you install from, so a mirror works too.
spec_version: 1
site:
  name: npm
  title: npm
  base_url: https://npm.example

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
    latest: {path: dist-tags.latest}
    tags: {path: dist-tags}
    license: {}
    homepage: {}
    repository: {path: repository.url}
    maintainers: {path: maintainers.name}
    created_at: {path: time.created}
    updated_at: {path: time.modified}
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
    desc: Describe a package and its tags; if it has thousands of versions, use get-version
    path: /{name}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/REGISTRY-API.md#getpackage
    params: *package
    model: package
    response: {format: json, required_pointers: [/name, /dist-tags]}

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
    desc: Show when each version of a package was published
    path: /{name}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/responses/package-metadata.md
    params: *package
    response: {format: json, extract_pointer: /time}

  - name: get-readme
    desc: Read a package's README
    path: /{name}
    auth: key
    effect: read
    evidence: https://github.com/npm/registry/blob/main/docs/responses/package-metadata.md
    params: *package
    model: readme
    response: {format: json, required_pointers: [/name]}

  - name: ping
    desc: Check that the registry answers
    path: /-/ping
    auth: key
    effect: read
    evidence: https://docs.npmjs.com/cli/commands/npm-ping
    response: {format: json}
