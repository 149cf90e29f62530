package software

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// A kind is how to know one software.
type kind struct {
	name  string
	marks func(clues) bool   // the page looks like it
	root  func(clues) string // where the page says it is installed, or ""
	usual string             // where it is otherwise

	probe   string           // the confirming request, below the root
	answer  func(reply) bool // its 200
	closed  func(reply) bool // its 200 that asks for a sign-in, if it has one
	refusal func(reply) bool // its 401 or 403
	title   string           // where its answer names the site
}

// kinds go from the most telling marks to those that other software shares.
var kinds = []kind{{
	name: "mediawiki",
	marks: func(p clues) bool {
		return p.generator("MediaWiki") || p.has("body.mediawiki")
	},
	root: func(p clues) string {
		return cmp.Or(before(p.attr(`link[rel="EditURI" i]`, "href"), "/api.php"), p.assetRoot("/load.php"))
	},
	usual:   "/w",
	probe:   "/api.php?action=query&meta=siteinfo&format=json",
	answer:  func(r reply) bool { return strings.HasPrefix(r.text("/query/general/generator"), "MediaWiki") },
	closed:  wikiIsClosed,
	refusal: wikiIsClosed,
	title:   "/query/general/sitename",
}, {
	name:   "discourse",
	marks:  func(p clues) bool { return p.generator("Discourse") || p.Header.Get("X-Discourse-Route") != "" },
	root:   func(p clues) string { return cmp.Or(p.meta("discourse-base-uri"), p.assetRoot("/opensearch.xml")) },
	probe:  "/site/basic-info.json",
	answer: func(r reply) bool { return r.is("/title", "string") },
	closed: func(r reply) bool { return r.text("/login_required") == "true" },
	refusal: func(r reply) bool {
		return r.is("/errors", "array") && r.is("/error_type", "string")
	},
	title: "/title",
}, {
	name: "confluence",
	marks: func(p clues) bool {
		return p.hasMeta("confluence-base-url") || p.hasMeta("confluence-context-path") || p.Header.Get("X-Confluence-Request-Time") != ""
	},
	root: func(p clues) string {
		return cmp.Or(p.meta("confluence-context-path"), p.meta("ajs-context-path"), p.meta("confluence-base-url"))
	},
	probe:   "/rest/api/space?limit=1",
	answer:  func(r reply) bool { return r.is("/results", "array") },
	refusal: func(r reply) bool { return r.is("/statusCode", "number") || atlassianRefusal(r) },
}, {
	name: "gitea",
	marks: func(p clues) bool {
		keywords := strings.Split(strings.ReplaceAll(p.meta("keywords"), " ", ""), ",")
		return (slices.Contains(keywords, "gitea") || slices.Contains(keywords, "forgejo")) && !p.has(`meta[name="generator" i]`) ||
			p.setting("appSubUrl") != "" || p.cookiePath("i_like_gitea") != ""
	},
	root: func(p clues) string {
		return cmp.Or(p.setting("appSubUrl"), p.assetRoot("/assets/js/"), p.cookiePath("i_like_gitea"))
	},
	probe:  "/api/v1/version",
	answer: func(r reply) bool { return r.is("/version", "string") },
	refusal: func(r reply) bool {
		return strings.Contains(r.text("/message"), "signed in") || strings.HasSuffix(r.text("/url"), "/api/swagger")
	},
}, {
	name: "wordpress",
	marks: func(p clues) bool {
		return p.link(wordPressAPI) != "" || p.generator("WordPress") || p.has("body.wp-core-ui")
	},
	root:  wordPressRoot,
	usual: "/wp-json",
	probe: "/?_fields=name,namespaces",
	answer: func(r reply) bool {
		return slices.ContainsFunc(jsontree.FindAll(r.json, "/namespaces/*"), func(v jsontree.Value) bool {
			return jsontree.Text(v) == "wp/v2"
		})
	},
	refusal: func(r reply) bool { return r.is("/code", "string") && r.is("/data/status", "number") },
	title:   "/name",
}, {
	name: "jira",
	marks: func(p clues) bool {
		return strings.EqualFold(p.meta("application-name"), "jira") || p.hasMeta("ajs-context-path") || p.cookiePath("atlassian.xsrf.token") != ""
	},
	root:    func(p clues) string { return cmp.Or(p.meta("ajs-context-path"), p.cookiePath("atlassian.xsrf.token")) },
	probe:   "/rest/api/2/serverInfo",
	answer:  func(r reply) bool { return r.is("/version", "string") },
	refusal: func(r reply) bool { return r.is("/errorMessages", "array") || atlassianRefusal(r) },
	title:   "/serverTitle",
}, {
	name: "gitlab",
	marks: func(p clues) bool {
		return p.meta("og:site_name") == "GitLab" || p.bodyClass("gl-") || p.assetRoot("/assets/webpack/") != "" || p.Header.Get("X-Gitlab-Meta") != ""
	},
	root: func(p clues) string {
		return cmp.Or(p.setting("gon.relative_url_root"), p.assetRoot("/assets/webpack/"))
	},
	probe:  "/api/v4/projects?per_page=1",
	answer: func(r reply) bool { return r.text("") == "[]" || r.is("/0/id", "number") },
	refusal: func(r reply) bool {
		return strings.HasPrefix(r.text("/message"), "401 ") || strings.HasPrefix(r.text("/message"), "403 ")
	},
}, {
	name: "redmine",
	marks: func(p clues) bool {
		return p.meta("description") == "Redmine" || p.bodyClass("controller-") && p.bodyClass("action-") || asksForRedmineKey(p.Answer)
	},
	root: func(p clues) string {
		return cmp.Or(p.attr("#top-menu a.home", "href"), p.assetRoot("/themes/", "/plugin_assets/", "/stylesheets/", "/assets/"))
	},
	probe:   "/projects.json?limit=1",
	answer:  func(r reply) bool { return r.is("/projects", "array") },
	refusal: func(r reply) bool { return asksForRedmineKey(r.Answer) },
}}

const wordPressAPI = "https://api.w.org/"

// wordPressRoot returns the address of the API's index. The sign-in page does not
// link it, and a renamed one does not tell where the site is. Then the assets do,
// and every site answers to rest_route.
func wordPressRoot(p clues) string {
	const byQuery = "/index.php?rest_route=/"
	installed := strings.TrimRight(p.assetRoot("/wp-includes/", "/wp-content/", "/wp-admin/"), "/")
	api, err := url.Parse(p.link(wordPressAPI))
	switch {
	case err != nil:
		return installed + byQuery
	case *api == url.URL{} && p.generator("WordPress"):
		return installed + "/wp-json"
	case api.Query().Has("rest_route"):
		api.Path, api.RawQuery = strings.TrimRight(strings.TrimSuffix(api.Path, "index.php"), "/"), ""
		return api.String() + byQuery
	case path.Base(api.Path) != "wp-json":
		return installed + byQuery
	}
	return api.String()
}

func wikiIsClosed(r reply) bool { return r.text("/error/code") == "readapidenied" }

func asksForRedmineKey(a Answer) bool {
	return strings.Contains(a.Header.Get("WWW-Authenticate"), "Redmine API")
}

// atlassianRefusal knows the library under both products, which answers in JSON or XML.
func atlassianRefusal(r reply) bool {
	return r.is("/status-code", "number") || bytes.Contains(r.Body, []byte("<status-code>")) ||
		r.Header.Get("X-Ausername") != "" || r.Header.Get("X-Seraph-Loginreason") != ""
}
