# The Python Package Index, through its JSON API and feeds: https://docs.pypi.org/api/
# It needs no key, and has no API for searching.
spec_version: 1
site:
  name: pypi
  title: PyPI
  base_url: https://pypi.org

defaults:
  user_agent: itda

x-shared:
  package: &package
    name: {desc: like requests}
  release: &release
    <<: *package
    version: {desc: an exact version from list-versions}
  info: &info {format: json, extract_pointer: /info, required_pointers: [/name, /version]}

models:
  package:
    name: {}
    version: {}
    description: {path: summary}
    license_expression: {}      # older packages name theirs among the classifiers
    classifiers: {}
    requires_python: {}
    dependencies: {path: requires_dist}
    links: {path: project_urls}
    yanked: {type: bool}
  readme:
    name: {}
    text: {path: description}
  file:
    name: {path: filename}
    size: {type: int}
    uploaded_at: {path: upload_time_iso_8601}
    sha256: {path: digests.sha256}
    url: {}
  vulnerability:
    id: {}
    aliases: {}
    fixed_in: {}
    details: {}
    link: {}

operations:
  - name: get-package
    desc: Describe a package's latest version, with its dependencies
    path: /pypi/{name}/json
    effect: read
    evidence: https://docs.pypi.org/api/json/#get-a-project
    params: *package
    model: package
    response: *info

  - name: get-version
    desc: Describe one version of a package, with its dependencies
    path: /pypi/{name}/{version}/json
    effect: read
    evidence: https://docs.pypi.org/api/json/#get-a-release
    params: *release
    model: package
    response: *info

  - name: get-readme
    desc: Read a package's long description
    path: /pypi/{name}/json
    effect: read
    evidence: https://docs.pypi.org/api/json/#get-a-project
    params: *package
    model: readme
    response: *info

  - name: list-versions
    desc: List every version of a package
    path: /simple/{name}/
    effect: read
    evidence: https://docs.pypi.org/api/index-api/#get-distributions-for-project
    params: *package
    headers:
      Accept: application/vnd.pypi.simple.v1+json
    response: {format: json, extract_pointer: /versions}

  - name: list-files
    desc: List the wheels and source archives of one version
    path: /pypi/{name}/{version}/json
    effect: read
    evidence: https://docs.pypi.org/api/json/#get-a-release
    params: *release
    model: file
    response: {format: json, extract_pointer: /urls, required_pointers: [/0/filename]}

  - name: list-vulnerabilities
    desc: List the known vulnerabilities of one version
    path: /pypi/{name}/{version}/json
    effect: read
    evidence: https://docs.pypi.org/api/json/#known-vulnerabilities
    params: *release
    model: vulnerability
    response: {format: json, extract_pointer: /vulnerabilities, required_pointers: [/0/id]}

  - name: list-recent-releases
    desc: List the latest releases across the index
    path: /rss/updates.xml
    effect: read
    evidence: https://docs.pypi.org/api/feeds/#latest-updates-feed
    response: {format: xml}

  - name: list-new-packages
    desc: List the newest packages on the index
    path: /rss/packages.xml
    effect: read
    evidence: https://docs.pypi.org/api/feeds/#newest-packages-feed
    response: {format: xml}
