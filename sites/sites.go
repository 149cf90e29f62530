// Package sites holds the definitions that ship with itda.
//
// A template fits every site that runs some software: [Fill] makes one site's
// definition of it. A ready-made definition fits one well-known site:
// [ReadyMade] returns it. Both come as YAML with their comments, to be installed
// as they are. Package sandbox is the site that the demo runs.
package sites

import (
	"embed"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

//go:embed software readymade
var files embed.FS

// NPM names the ready-made definition that has no address of its own.
const NPM = "npm"

// A product is what a definition's file does not say of its subject.
type product struct {
	name, title string
	host        string // where a ready-made site's pages are
	keyHelp     string // {site} stands for the base_url
}

const (
	dataCenterKey = `Create a personal access token in your profile, and give "Bearer <token>".`
	cloudKey      = "It asks for your email address and an API token from " +
		"https://id.atlassian.com/manage-profile/security/api-tokens"
	discourseKey = "An administrator creates a global or read-only key for a single user at {site}/admin/api/keys. " +
		"A user API key works too."
	cloudSuffix = "-cloud"
)

var (
	templates = []product{
		{name: "confluence", title: "Confluence", keyHelp: dataCenterKey},
		{name: "discourse", title: "Discourse", keyHelp: discourseKey},
		{
			name:    "gitea",
			title:   "Gitea",
			keyHelp: "Create a token with the issue, repository and user scopes at {site}/user/settings/applications",
		},
		{
			name:    "gitlab",
			title:   "GitLab",
			keyHelp: "Create a token with the api scope (read_api only reads) at {site}/-/user_settings/personal_access_tokens",
		},
		{name: "jira", title: "Jira", keyHelp: dataCenterKey},
		{
			name:    "mediawiki",
			title:   "MediaWiki",
			keyHelp: "MediaWiki has no keys: sign in with --user and your wiki password, or with --browser.",
		},
		{
			name:    "redmine",
			title:   "Redmine",
			keyHelp: "Your key is at {site}/my/api_key once an administrator has enabled the REST API.",
		},
		{
			name:    "wordpress",
			title:   "WordPress",
			keyHelp: `Create an application password at {site}/wp-admin/profile.php and give "<user>:<application password>".`,
		},
	}
	// cloudEditions take the place of a template for a site on Atlassian's Cloud.
	cloudEditions = []product{
		{name: "confluence" + cloudSuffix, title: "Confluence Cloud", keyHelp: cloudKey},
		{name: "jira" + cloudSuffix, title: "Jira Cloud", keyHelp: cloudKey},
	}
	readyMade = []product{
		{name: "crates-io", title: "crates.io", host: "crates.io"},
		{
			name:    "github",
			title:   "GitHub",
			host:    "github.com",
			keyHelp: "Create a token at https://github.com/settings/personal-access-tokens",
		},
		{
			name:    NPM,
			title:   "npm",
			host:    "npmjs.com",
			keyHelp: "Only a private registry or package needs a key: `npm token create --read-only` makes one.",
		},
		{name: "pypi", title: "PyPI", host: "pypi.org"},
	}
)

// TemplateNames returns the names of the software that has a template, sorted.
func TemplateNames() []string { return names(templates) }

// HasCloud reports whether the named software has another template for its maker's Cloud.
func HasCloud(software string) bool { return find(software+cloudSuffix).name != "" }

// Edition returns the name that [Fill], [Title] and [KeyHelp] know the software by,
// where it is hosted as given.
func Edition(software string, onCloud bool) string {
	if onCloud && HasCloud(software) {
		return software + cloudSuffix
	}
	return software
}

// ReadyMadeNames returns the names that [ReadyMade] takes, sorted.
func ReadyMadeNames() []string { return names(readyMade) }

func names(products []product) []string {
	all := make([]string, len(products))
	for i, p := range products {
		all[i] = p.name
	}
	return all
}

func find(name string) product {
	for _, p := range slices.Concat(templates, cloudEditions, readyMade) {
		if p.name == name {
			return p
		}
	}
	return product{}
}

// Title returns how people spell the software or site called name, or "".
func Title(name string) string { return find(name).title }

// KeyHelp says in a sentence or two where the software or site called name
// issues a key, or returns "" if it takes none. baseURL is the definition's.
func KeyHelp(name, baseURL string) string {
	return strings.ReplaceAll(find(name).keyHelp, "{site}", baseURL)
}

// ReadyMadeFor returns the name of the ready-made definition for a page, or "".
func ReadyMadeFor(page *url.URL) string {
	host := strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(page.Hostname()), "."), "www.")
	for _, p := range readyMade {
		if p.host == host {
			return p.name
		}
	}
	return ""
}

// ReadyMade returns the definition called name. A baseURL points it at another
// server, such as a mirror. [NPM] needs one: the person's registry.
func ReadyMade(name, baseURL string) ([]byte, error) {
	definition, err := read("readymade", "ready-made site", name, readyMade)
	switch {
	case err != nil:
		return nil, err
	case baseURL != "":
		return place(definition, name, spec.Site{Name: name, Title: Title(name), BaseURL: baseURL})
	case name == NPM:
		return nil, types.Errorf(types.BadRequest, "npm needs the address of a registry").
			Fix("give it with --base-url, or set NPM_CONFIG_REGISTRY")
	}
	return []byte(definition), nil
}

func read(folder, kind, name string, known []product) (string, error) {
	all := names(known)
	if !slices.Contains(all, name) {
		return "", types.Errorf(types.BadRequest, "there is no %s %q%s", kind, text.Line(name, 80), text.DidYouMean(name, all)).
			Fix("choose one of %s", strings.Join(all, ", "))
	}
	data, err := files.ReadFile(folder + "/" + name + ".yaml")
	return string(data), err
}
