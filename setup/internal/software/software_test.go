package software_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/software"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

const origin = "https://www.corp.example"

// answer makes an answer of a body, which may start with a "Name: value" line.
func answer(status int, content string) software.Answer {
	a := software.Answer{Status: status, Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}}
	a.URL, _ = url.Parse(origin + "/some/page?x=1")
	if line, body, found := strings.Cut(content, "\n"); found {
		name, value, _ := strings.Cut(line, ": ")
		a.Header.Set(name, value)
		content = body
	}
	a.Body = []byte(content)
	return a
}

var pages = []struct{ name, page, software, confirm string }{
	{"gitea", `<meta name="keywords" content="go,git,self-hosted,gitea">`, "gitea", "/api/v1/version"},
	{"forgejo under a path", `<meta name="keywords" content="git, forgejo"><script>window.config = {appSubUrl: '\/tools',}</script>`, "gitea", "/tools/api/v1/version"},
	{"gitea with its own keywords", `<script>window.config = {appSubUrl: '',}</script>`, "gitea", "/api/v1/version"},
	{"gitea's bare 404", "Set-Cookie: i_like_gitea=1; Path=/git\nNot found.", "gitea", "/git/api/v1/version"},
	{"gitlab", `<meta content="GitLab" property="og:site_name">`, "gitlab", "/api/v4/projects?per_page=1"},
	{"gitlab's sign-in page, with a CDN", `<script src="https://cdn.example/code/assets/webpack/runtime.js"></script><body class="login-page gl-browser-generic">`, "gitlab", "/code/api/v4/projects?per_page=1"},
	{"jira", `<meta name="application-name" content="JIRA"><meta name="ajs-context-path" content="/jira">`, "jira", "/jira/rest/api/2/serverInfo"},
	{"jira's refusal", "Set-Cookie: atlassian.xsrf.token=1; Path=/\n", "jira", "/rest/api/2/serverInfo"},
	{"confluence has jira's meta too", `<meta name="ajs-context-path" content="/wiki"><meta id="confluence-context-path" name="confluence-context-path" content="/wiki">`, "confluence", "/wiki/rest/api/space?limit=1"},
	{"confluence by its base", `<meta name="confluence-base-url" content="https://www.corp.example/docs">`, "confluence", "/docs/rest/api/space?limit=1"},
	{"redmine", `<body class="controller-issues action-index"><div id="top-menu"><a class="home" href="/pm/">`, "redmine", "/pm/projects.json?limit=1"},
	{"redmine's themed sign-in page", `<meta name="description" content="Redmine"><link href="/pm/themes/a1/stylesheets/application.css?1">`, "redmine", "/pm/projects.json?limit=1"},
	{"redmine 6", `<link href="/assets/application-1f.css"><body class="controller-account action-login">`, "redmine", "/projects.json?limit=1"},
	{"redmine's refusal", "WWW-Authenticate: Basic realm=\"Redmine API\"\n", "redmine", "/projects.json?limit=1"},
	{"discourse", `<meta name="generator" content="Discourse 3.4.0"><meta name="discourse-base-uri" content="/forum">`, "discourse", "/forum/site/basic-info.json"},
	{"mediawiki", `<meta name="generator" content="MediaWiki 1.43"><link rel="EditURI" href="//www.corp.example/api.php?action=rsd">`, "mediawiki", "/api.php?action=query&meta=siteinfo&format=json"},
	{"mediawiki without the link", `<script src="/mw/load.php?modules=startup"></script><body class="mediawiki">`, "mediawiki", "/mw/api.php?action=query&meta=siteinfo&format=json"},
	{"wordpress by its header", "Link: </a,b>; rel=next, <" + origin + "/blog/wp-json/>; rel=\"https://api.w.org/\"\n", "wordpress", "/blog/wp-json/?_fields=name,namespaces"},
	{"wordpress without pretty links", `<link rel="https://api.w.org/" href="/blog/index.php?rest_route=/">`, "wordpress", "/blog/index.php?rest_route=/&_fields=name,namespaces"},
	{"wordpress with a renamed API", `<link rel="https://api.w.org/" href="/api/"><script src="/wp-includes/a.js"></script>`, "wordpress", "/index.php?rest_route=/&_fields=name,namespaces"},
	{"wordpress after a plug-in's generator", `<meta name="generator" content="Elementor"><meta name="generator" content="WordPress 6.7">`, "wordpress", "/wp-json/?_fields=name,namespaces"},
	{"wordpress's sign-in page", `<link href="/b/wp-admin/css/login.css"><body class="login wp-core-ui">`, "wordpress", "/b/index.php?rest_route=/&_fields=name,namespaces"},
	{"a blog about gitea", `<meta name="keywords" content="gitea"><meta name="generator" content="WordPress 6">`, "wordpress", "/wp-json/?_fields=name,namespaces"},

	{"an API on another site", `<link rel="https://api.w.org/" href="https://elsewhere.example/wp-json/">`, "wordpress", "/wp-json/?_fields=name,namespaces"},
	{"an API without TLS", `<link rel="https://api.w.org/" href="http://www.corp.example/wp-json/">`, "wordpress", "/wp-json/?_fields=name,namespaces"},
	{"a path that would make a host", `<meta name="ajs-context-path" content="x:@elsewhere.example">`, "jira", "/rest/api/2/serverInfo"},

	{name: "an empty answer"},
	{name: "prose", page: `<title>WordPress or Gitea?</title><p>We moved from Redmine to GitLab and Jira. appSubUrl: ''`},
	{name: "half of redmine's classes", page: `<body class="action-show angl-es">`},
}

func TestRecognise(t *testing.T) {
	for _, tt := range pages {
		t.Run(tt.name, func(t *testing.T) {
			m, found := software.Recognise(answer(200, tt.page))
			if m.Software != tt.software || found != (tt.software != "") {
				t.Fatalf("got %+v, %v", m, found)
			}
			if found && m.ConfirmURL() != origin+tt.confirm {
				t.Errorf("asks %s, want %s", m.ConfirmURL(), tt.confirm)
			}
		})
	}
}

func TestJudge(t *testing.T) {
	tests := []struct {
		software string
		status   int
		content  string
		want     software.Verdict
	}{
		{"gitea", 200, `{"version":"1.25.5"}`, software.Confirmed},
		{"gitea", 403, `{"message":"Only signed in user is allowed to call APIs."}`, software.NeedsSignIn},
		{"gitlab", 200, `[]`, software.Confirmed},
		{"gitlab", 200, `[{"id":1,"path_with_namespace":"a/b"}]`, software.Confirmed},
		{"gitlab", 401, `{"message":"401 Unauthorized"}`, software.NeedsSignIn},
		{"jira", 200, `{"version":"9.12.0"}`, software.Confirmed},
		{"jira", 401, `{"errorMessages":["Login required"]}`, software.NeedsSignIn},
		{"jira", 401, `<status><status-code>401</status-code></status>`, software.NeedsSignIn},
		{"confluence", 200, `{"results":[],"size":0}`, software.Confirmed},
		{"confluence", 403, `{"statusCode":403,"message":"Not permitted"}`, software.NeedsSignIn},
		{"redmine", 200, `{"projects":[],"total_count":0}`, software.Confirmed},
		{"redmine", 401, "WWW-Authenticate: Basic realm=\"Redmine API\"\n", software.NeedsSignIn},
		{"discourse", 200, `{"title":"Forum","login_required":false}`, software.Confirmed},
		{"discourse", 200, `{"title":"Forum","login_required":true}`, software.NeedsSignIn},
		{"discourse", 403, `{"errors":["Sign in"],"error_type":"not_logged_in"}`, software.NeedsSignIn},
		{"mediawiki", 200, `{"query":{"general":{"generator":"MediaWiki 1.39.17"}}}`, software.Confirmed},
		{"mediawiki", 200, `{"error":{"code":"readapidenied"}}`, software.NeedsSignIn},
		{"wordpress", 200, "\ufeff" + `{"namespaces":["oembed/1.0","wp\/v2"]}`, software.Confirmed},
		{"wordpress", 200, `{"namespaces":["oembed/1.0"]}`, software.Refuted},
		{"wordpress", 401, `{"code":"rest_not_logged_in","data":{"status":401}}`, software.NeedsSignIn},
		{"wordpress", 404, `{"code":"rest_no_route","data":{"status":404}}`, software.Refuted},
	}
	for _, tt := range tests {
		m := software.Match{Software: tt.software}
		if got := m.Judge(answer(tt.status, tt.content)); got != tt.want {
			t.Errorf("%s, %d %s: got %d, want %d", tt.software, tt.status, tt.content, got, tt.want)
		}
	}
}

func TestAStrangersAnswerConfirmsNothing(t *testing.T) {
	for _, name := range sites.TemplateNames() {
		for _, a := range []software.Answer{
			answer(200, "<html>Welcome</html>"), answer(200, "{}"), answer(200, ""), answer(500, `{"version":"1"}`),
			answer(401, "WWW-Authenticate: Basic realm=\"proxy\"\n"), answer(403, `{"message":"Forbidden"}`),
		} {
			m := software.Match{Software: name}
			if got := m.Judge(a); got != software.Refuted {
				t.Errorf("%s, %d %s: got %d", name, a.Status, a.Body, got)
			}
		}
	}
}

func TestForce(t *testing.T) {
	page := answer(200, `<meta name="ajs-context-path" content="/jira"><link href="/x/assets/a.css">`)
	bases := func(name string, shown software.Answer, typed string) string {
		u, _ := url.Parse(typed)
		matches, _ := software.Force(name, shown, u)
		var all []string
		for _, m := range matches {
			all = append(all, strings.Replace(m.Base, origin, "~", 1))
		}
		return strings.Join(all, " ")
	}
	for name, want := range map[string]string{" Jira": "~/jira", "redmine": "~", "mediawiki": "~/w", "wordpress": "~/wp-json"} {
		if got := bases(name, page, origin); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	for typed, want := range map[string]string{
		origin + "/wiki/":              "~/wiki ~",
		origin + "/wiki/spaces/A/b/c":  "~ ~/wiki ~/wiki/spaces ~/wiki/spaces/A",
		origin + "/wiki/index.action":  "~ ~/wiki",
		origin + "/login":              "~",
		"https://typed.example.org/kb": "https://typed.example.org/kb https://typed.example.org", // not where it led
	} {
		if got := bases("confluence", software.Answer{URL: page.URL}, typed); got != want {
			t.Errorf("%s: got %s", typed, got)
		}
	}
	if _, err := software.Force("gittea", page, page.URL); types.CodeOf(err) != types.BadRequest || !strings.Contains(err.Error(), `"gitea"`) {
		t.Errorf("a slip: got %v", err)
	}
}

func TestCorpusPagesRunNoOtherSoftware(t *testing.T) {
	corpus := os.Getenv("ITDA_CORPUS")
	if corpus == "" {
		t.Skip("ITDA_CORPUS is not set")
	}
	files, _ := filepath.Glob(filepath.Join(corpus, "pages", "*.html"))
	if len(files) == 0 {
		t.Fatal("the corpus has no pages")
	}
	for _, file := range files {
		a := answer(200, "")
		a.Body, _ = os.ReadFile(file)
		if m, found := software.Recognise(a); found && (m.Software != "wordpress" || !strings.Contains(string(a.Body), "/wp-content/")) {
			t.Errorf("%s: got %+v", file, m)
		}
	}
}

// Whatever a page says, the API is on its site and makes a definition.
func FuzzRecognise(f *testing.F) {
	for _, tt := range pages {
		f.Add(tt.page)
	}
	f.Fuzz(func(t *testing.T, page string) {
		a := answer(200, page)
		m, found := software.Recognise(a)
		if !found {
			return
		}
		if u, err := address.Parse(m.ConfirmURL()); err != nil || u.Scheme != "https" || !address.SameSite(u, a.URL) {
			t.Fatalf("asks %s (%v)", m.ConfirmURL(), err)
		}
		if _, err := sites.Fill(m.Software, spec.Site{Name: "x", Title: m.Title, BaseURL: m.Base}); err != nil {
			t.Fatal(err)
		}
	})
}

func Example() {
	m, _ := software.Recognise(answer(200, `<title>Rota - 항구 위키</title><body class="mediawiki">`))
	fmt.Println(m.Software, m.Title, m.ConfirmURL())
	fmt.Println(m.Judge(answer(200, `{"error":{"code":"readapidenied"}}`)) == software.NeedsSignIn)
	// Output:
	// mediawiki 항구 위키 https://www.corp.example/w/api.php?action=query&meta=siteinfo&format=json
	// true
}
