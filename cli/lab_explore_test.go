//go:build lab

package cli_test

import (
	"net/url"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/itda-go/itda/types/jsontree"
)

// Each journey starts from an app's front address and a password, and uses only
// the actions that setup drafts. What they do is checked without itda.

// explore sets app up, and requires that this leaves state as it was.
func (sh labShell) explore(app labApp, state func() string) {
	sh.Helper()
	before := state()
	sh.setUp(app.password+"\n", app.url, "--user", app.user, "--no-template", "--no-record")
	if diff := cmp.Diff(before, state()); diff != "" {
		sh.Errorf("exploring changed %s (-before +after):\n%s", app.name, diff)
	}
}

// seeded follows a list to its end, and returns the ids of its seeded records by title.
func (sh labShell) seeded(titleField string, args ...string) map[string]string {
	sh.Helper()
	records, _ := sh.pages("/data/items/*", args...)
	ids := map[string]string{}
	for _, text := range records {
		record, _ := jsontree.Parse([]byte(text))
		if title := textAt(record, "/"+titleField); slices.Contains(labTitles(64), title) {
			ids[title] = textAt(record, "/id")
		}
	}
	return ids
}

const zeppelin = "Zeppelin hangar inspection"

func TestLabSixJobsOnDjango(t *testing.T) {
	t.Parallel()
	const token, assets = "csrfmiddlewaretoken", "/admin/stock/asset/"
	sh, app, word := newLabShell(t), openLab(t, "django"), labWord()
	app.postForm("/admin/login/", "/admin/login/?next=/admin/", token, url.Values{"username": {app.user}, "password": {app.password}})
	form := func(id string) string {
		return app.match(assets+id+"/change/", `(?s)<fieldset class="module aligned[^>]*>(.*)<div class="submit-row">`)
	}
	sh.explore(app, func() string {
		return app.match(assets+"?q=Made-up&all=", `(?s)<table id="result_list">(.*)</table>`) + form("64") + form("40") +
			app.match("/admin/auth/user/", `(?s)<table id="result_list">(.*)</table>`)
	})

	sh.equal(len(sh.seeded("name", "lab.list-assets")), 64)
	sh.equal(sh.seeded("name", "lab.list-assets", "--q", "zeppelin"), map[string]string{zeppelin: "21"})
	sh.equal(len(sh.seeded("name", "lab.list-assets", "--status", "In repair")), 7)
	sh.holds(sh.call(0, "lab.get-asset", "--id", "21"), "Made-up text number 21.")

	sh.change(0, "lab.create-asset", "--name", word, "--location", "Office", "--insured", "true", "--labels", "spare")
	id := app.match(assets+"?q="+word, `/asset/(\d+)/change/`)
	t.Cleanup(func() { app.postForm(assets+id+"/delete/", assets+id+"/delete/", token, url.Values{"post": {"yes"}}) })
	sh.editsOnly(func() string { return form(id) }, []string{"lab.update-asset", "--id", id, "--name", "Renamed"},
		`value="`+word+`"`, `value="Renamed"`)
}

func TestLabSixJobsOnShaarli(t *testing.T) {
	t.Parallel()
	sh, app, word := newLabShell(t), openLab(t, "shaarli"), labWord()
	app.postForm("/login", "/login", "token", url.Values{"login": {app.user}, "password": {app.password}})
	form := func(id string) string { return app.match("/admin/shaare/"+id, `(?s)(name="lf_url".*)name="save_edit"`) }
	sh.explore(app, func() string {
		return form("64") + form("45") + app.match("/admin/configure", `(?s)(name="title".*?)name="token"`)
	})

	sh.equal(len(sh.seeded("title", "lab.list-shaares")), 64)
	sh.equal(sh.seeded("title", "lab.list-shaares", "--searchterm", "zeppelin"), map[string]string{zeppelin: "21"})
	sh.equal(len(sh.seeded("title", "lab.list-shaares", "--searchtags", "billing")), 8)
	sh.holds(sh.call(0, "lab.get-shaare", "--id", "21"), "Made-up text number 21.")

	sh.change(0, "lab.create-shaare", "--lf_url", "https://docs.example.test/"+word, "--lf_title", word,
		"--lf_tags", "scratch", "--lf_private", "true")
	id := app.match("/?searchterm="+word, `/admin/shaare/(\d+)"`)
	t.Cleanup(func() {
		app.fetch("GET", app.url+"/admin/shaare/delete?id="+id+"&token="+app.match("/", `name="token" value="([^"]+)"`), "", false)
	})
	sh.editsOnly(func() string { return form(id) }, []string{"lab.update-shaare", "--id", id, "--lf_title", "Renamed"},
		`value="`+word+`"`, `value="Renamed"`)
}

func TestLabSixJobsOnRedmine(t *testing.T) {
	t.Parallel()
	sh, app, word := newLabShell(t), openLab(t, "redmine"), labWord()
	app.sweepVault(word)
	sh.explore(app, func() string {
		const seededIssues = "/issues.json?status_id=*&limit=100&issue_id=%3C%3D65"
		return app.api("GET", seededIssues, "", "/issues") +
			app.api("GET", "/projects/harbour.json?include=enabled_modules,trackers", "", "/project") +
			app.api("GET", "/issues.json?watcher_id=me", "", "/total_count") +
			app.api("GET", "/queries.json", "", "/queries") +
			app.api("GET", "/my/account.json", "", "/user/mail")
	})

	sh.equal(len(sh.seeded("subject", "lab.list-issues", "--status_id", "*")), 64)
	sh.equal(len(sh.seeded("subject", "lab.list-issues", "--assigned_to_id", "6")), 7)
	sh.equal(textAt(sh.call(0, "lab.search-issues", "--q", "zeppelin"), "/data/items/0/id"), "21")
	sh.holds(sh.call(0, "lab.get-issue", "--id", "21"), "Made-up text number 21.")

	sh.change(0, "lab.create-issue", "--project_id", "Vault", "--subject", word, "--description", "One\ntwo", "--priority_id", "High")
	id := app.api("GET", "/issues.json?project_id=vault&subject=~"+word, "", "/issues/0/id")
	record := func() string {
		issue, _ := jsontree.Parse([]byte(app.api("GET", "/issues/"+id+".json", "", "/issue")))
		return jsontree.Text(issue.(jsontree.Object).With("updated_on", nil))
	}
	sh.editsOnly(record, []string{"lab.update-issue", "--id", id, "--priority_id", "Low"},
		`{"id":3,"name":"High"}`, `{"id":1,"name":"Low"}`)
}

func TestLabListingAndOpeningWithoutATemplate(t *testing.T) {
	// Gitea notes the time of each sign-in, and the language of the first.
	lastSignIn := regexp.MustCompile(`"(last_login|language)":"[^"]*"`)
	const wikiQuery = "/w/api.php?format=json&action=query"
	for _, c := range []struct {
		app, list, get string
		state, scope   []string // state is where its API shows the records and the settings
		count          int
	}{
		{"gitea", "list-issues", "get-issue", []string{
			"/api/v1/repos/mina/harbour/issues?state=closed", "/api/v1/user/settings", "/api/v1/user/starred",
			"/api/v1/repos/mina/harbour/labels",
		}, []string{"--user", "mina", "--repository", "harbour"}, 60},
		{"mediawiki", "list-pages", "get-page", []string{
			wikiQuery + "&generator=allpages&gapprefix=Harbour+note&gaplimit=100&prop=revisions",
			wikiQuery + "&list=logevents&letype=protect",
		}, nil, 64},
		{"wordpress", "list-posts", "get-post", []string{
			"/wp-json/wp/v2/posts?search=Made-up&per_page=100&_fields=id,modified,title,status",
			"/wp-json/wp/v2/settings", "/wp-json/wp/v2/plugins", "/wp-json/wp/v2/themes?_fields=stylesheet,status",
		}, nil, 64},
	} {
		t.Run(c.app, func(t *testing.T) {
			t.Parallel()
			sh, app := newLabShell(t), openLab(t, c.app)
			sh.explore(app, func() (state string) {
				for _, path := range c.state {
					state += lastSignIn.ReplaceAllString(app.api("GET", path, "", ""), "")
				}
				return state
			})
			ids := sh.seeded("title", append([]string{"lab." + c.list}, c.scope...)...)
			sh.equal(len(ids), c.count)
			sh.holds(sh.call(0, append([]string{"lab." + c.get, "--id", ids[zeppelin]}, c.scope...)...), "Made-up text number 21.")
		})
	}
}
