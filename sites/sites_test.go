package sites_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func fill(t *testing.T, software string, site spec.Site) (*spec.Spec, string) {
	t.Helper()
	definition, err := sites.Fill(software, site)
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.Parse(definition)
	if err != nil {
		t.Fatal(err)
	}
	return s, string(definition)
}

func TestFillLeavesNoPlaceholder(t *testing.T) {
	for _, name := range append(sites.TemplateNames(), sites.Edition("jira", true), sites.Edition("confluence", true)) {
		want := spec.Site{Name: "null", Title: `항구: "#1" store:gitea/`, BaseURL: "https://corp.example:8443/my%20tools"}
		given := want
		given.Title, given.BaseURL = "\n"+want.Title, want.BaseURL+"/"
		s, definition := fill(t, name, given)
		if s.Site != want || !strings.HasPrefix(definition, "# ") || strings.Contains(definition, name+".example") {
			t.Errorf("%s: got %+v in\n%s", name, s.Site, definition)
		}
		for _, a := range s.Auth {
			if a.Kind == spec.AuthHeader && a.ValueFrom != "store:null/api-key" {
				t.Errorf("%s: the key is at %s", name, a.ValueFrom)
			}
		}
	}
}

func TestFillFitsTheInstall(t *testing.T) {
	for _, tt := range []struct{ software, base, action, args, want string }{
		{"wordpress", "https://a.example", "get-post", `{"id":7}`, "https://a.example/wp-json/wp/v2/posts/7?_fields="},
		{"wordpress", "https://a.example/b/wp-json/", "get-post", `{"id":7}`, "https://a.example/b/wp-json/wp/v2/posts/7?_fields="},
		{"wordpress", "https://a.example/index.php/wp-json", "get-post", `{"id":7}`, "https://a.example/index.php/wp-json/wp/v2/posts/7?_fields="},
		{"wordpress", "https://a.example/b/index.php?rest_route=/", "get-post", `{"id":7}`, "https://a.example/b/index.php?rest_route=%2Fwp%2Fv2%2Fposts%2F7&_fields="},
		{"wordpress", "https://a.example/b/?rest_route=/", "get-attachment", `{"path":"1/a.png"}`, "https://a.example/b/wp-content/uploads/1/a.png"},
		{"jira", "https://a.example/jira", "list-issues", `{"jql":"x"}`, "https://a.example/jira/rest/api/2/search?jql=x&"},
		{"jira-cloud", "https://a.atlassian.net", "list-issues", `{"jql":"x"}`, "https://a.atlassian.net/rest/api/2/search/jql?jql=x&"},
	} {
		s, _ := fill(t, tt.software, spec.Site{Name: "a", BaseURL: tt.base})
		args, _ := jsontree.Parse([]byte(tt.args))
		req, err := s.Render(spec.Values{Op: s.Operation(tt.action), Given: args.(jsontree.Object)})
		if err != nil || !strings.HasPrefix(req.URL.String(), tt.want) {
			t.Errorf("%s at %s: got %v, %v; want %s", tt.action, tt.base, req, err, tt.want)
		} else if agent := req.Header.Get("User-Agent"); agent != "itda/"+types.Version {
			t.Errorf("%s is sent by %q", tt.action, agent)
		}
	}
}

func TestRefusals(t *testing.T) {
	code := func(_ []byte, err error) types.Code { return types.CodeOf(err) }
	for name, tt := range map[string][2]types.Code{
		"unknown software":   {code(sites.Fill("../readymade/npm", spec.Site{Name: "a", BaseURL: "https://a.example"})), types.BadRequest},
		"a bad name":         {code(sites.Fill("gitea", spec.Site{Name: "a\nb", BaseURL: "https://a.example"})), types.BadRequest},
		"no address":         {code(sites.Fill("gitea", spec.Site{Name: "a"})), types.BadURL},
		"a query":            {code(sites.Fill("gitea", spec.Site{Name: "a", BaseURL: "https://a.example/?x=1"})), types.BadURL},
		"a template's name":  {code(sites.ReadyMade("gitea", "")), types.BadRequest},
		"npm with no home":   {code(sites.ReadyMade(sites.NPM, "")), types.BadRequest},
		"a password in it":   {code(sites.ReadyMade(sites.NPM, "https://me:secret@a.example")), types.BadURL},
		"a registry's slash": {code(sites.ReadyMade(sites.NPM, " https://a.example/npm/ \n")), types.OK},
	} {
		if tt[0] != tt[1] {
			t.Errorf("%s: got %s, want %s", name, tt[0], tt[1])
		}
	}
}

func TestEachReadyMadeSiteHasItsOwnHost(t *testing.T) {
	for host, want := range map[string]string{
		"github.com": "github", "www.npmjs.com": "npm", "npmjs.com": "npm", "PyPI.org.": "pypi", "crates.io": "crates-io",
		"gist.github.com": "", "github.com.evil.example": "", "notpypi.org": "", "": "",
	} {
		if got := sites.ReadyMadeFor(&url.URL{Scheme: "https", Host: host, Path: "/x"}); got != want {
			t.Errorf("%s: got %q, want %q", host, got, want)
		}
	}
}

func ExampleFill() {
	definition, _ := sites.Fill("redmine", spec.Site{Name: "tracker", BaseURL: "https://corp.example/pm/"})
	s, _ := spec.Parse(definition)
	fmt.Println(s.Site.Title, s.Auth[0].ValueFrom)
	fmt.Println(sites.KeyHelp("redmine", s.Site.BaseURL))
	// Output:
	// Redmine store:tracker/api-key
	// Your key is at https://corp.example/pm/my/api_key once an administrator has enabled the REST API.
}
