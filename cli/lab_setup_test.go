//go:build lab

package cli_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/types/jsontree"
)

// setUp sets a page's site up under the name lab, and returns the result.
func (sh labShell) setUp(input, page string, flags ...string) jsontree.Value {
	sh.Helper()
	return sh.pipe(input, 0, append([]string{"setup", page, "--name", "lab", "-y", "--client", "none", "--json"}, flags...)...)
}

func (sh labShell) definition() string {
	sh.Helper()
	content, err := os.ReadFile(filepath.Join(sh.home, "specs", "lab", "spec.yaml"))
	if err != nil {
		sh.Fatal(err)
	}
	return string(content)
}

func (sh labShell) holds(v jsontree.Value, want string) {
	sh.Helper()
	if got := jsontree.Text(v); !strings.Contains(got, want) {
		sh.Errorf("got %s, want %s in it", got, want)
	}
}

func TestLabSetup(t *testing.T) {
	for _, tt := range []struct {
		app, page, list, private string
		records                  int
		change                   func(labApp, labShell)
	}{{
		app: "gitea", page: "/mina/harbour/issues",
		list: "list-issues --owner mina --repo harbour --state all", records: 64,
		private: "get-issue --owner mina --repo vault --number 1",
		change: func(app labApp, sh labShell) {
			repo, _ := app.scratchRepo()
			sh.change(0, "lab.create-issue", "--owner", "mina", "--repo", repo, "--title", "점검")
			sh.equal(app.api("GET", "/api/v1/repos/mina/"+repo+"/issues/1", "", "/title"), "점검")
		},
	}, {
		app: "redmine", page: "/projects/harbour/issues",
		list: "list-issues --status *", records: 64,
		private: "get-issue --id 65",
		change: func(app labApp, sh labShell) {
			word := labWord()
			app.sweepVault(word)
			id := textAt(sh.change(0, "lab.create-issue", "--project", "vault", "--title", word), "/data/id")
			sh.equal(app.api("GET", "/issues/"+id+".json", "", "/issue/subject"), word)
		},
	}, {
		app: "mediawiki", page: "/wiki/Special:AllPages",
		list: "list-pages", records: 66,
		private: "list-watchlist",
		change: func(app labApp, sh labShell) {
			title := "User:Mina/" + labWord()
			sh.change(0, "lab.edit-page", "--title", title, "--text", "물때표 & tides")
			app.wikiSession(title)
			const query = "/w/api.php?format=json&formatversion=2&action=query&prop=revisions&rvprop=user|content&titles="
			sh.equal(app.api("GET", query+title, "", "/query/pages/0/revisions/0/user"), "Mina")
			sh.equal(app.api("GET", query+title, "", "/query/pages/0/revisions/0/content"), "물때표 & tides")
		},
	}, {
		app: "wordpress", page: "/",
		list: "list-posts", records: 64,
		private: "get-post --id 200",
		change: func(app labApp, sh labShell) {
			post := "/wp-json/wp/v2/posts/" + textAt(sh.change(0, "lab.create-post", "--title", "초안"), "/data/id")
			app.deleteLater(post + "?force=true")
			sh.equal(app.api("GET", post, "", "/title/rendered"), "초안")
		},
	}} {
		t.Run(tt.app, func(t *testing.T) {
			t.Parallel()
			sh, app := newLabShell(t), openLab(t, tt.app)
			sh.equal(textAt(sh.setUp("", app.url+tt.page), "/template"), tt.app)
			if waited := sh.clock.Skipped(); waited > 35*time.Second {
				t.Errorf("setup would wait %v between its requests", waited)
			}
			sh.equal(textAt(sh.pipe("", 0, "check", "lab", "--json"), "/verdict"), "ok")

			found, _ := sh.pages("/data/*/title", "lab.search", "--q", "zeppelin")
			if len(found) != 1 || !strings.HasSuffix(found[0], "Zeppelin hangar inspection") {
				t.Errorf("search finds %q", found)
			}
			titles, _ := sh.pages("/data/*/title", strings.Fields("lab."+tt.list)...)
			sh.equal(len(titles), tt.records)
			sh.equal(slices.DeleteFunc(labTitles(64), func(title string) bool { return slices.Contains(titles, title) }), []string{})

			sh.signIn(app)
			sh.holds(sh.call(0, strings.Fields("lab."+tt.private)...), "Lighthouse budget")
			tt.change(app, sh)

			// A variable shadows the stored secret, and nothing verifies it first.
			sh.system.Environ = append(sh.system.Environ,
				"ITDA_SECRET__LAB__DEFAULT__API_KEY=mina:"+labWrongKey, "ITDA_SECRET__LAB__DEFAULT__SESSION=my_wiki_session="+labWrongKey)
			sh.equal(textAt(sh.pipe("", 10, "check", "lab", "--json"), "/verdict"), "signed_out")
		})
	}
}

// signIn requires that a wrong secret is refused, and gives the right one.
func (sh labShell) signIn(app labApp) {
	sh.Helper()
	args, user, secret := []string{"login", "lab"}, "", app.token
	switch app.name {
	case "mediawiki":
		args, secret = append(args, "--user", app.user), app.password
	case "wordpress":
		user = app.user + ":"
	}
	sh.pipe(user+labWrongKey+"\n", 10, args...)
	sh.pipe(user+secret+"\n", 0, args...)
}

func TestLabSetupWithoutATemplate(t *testing.T) {
	for _, tt := range []struct {
		app, page, first string
		records          int
	}{
		{"gitea", "/mina/harbour/issues", "Harbour note 60", 20},
		{"redmine", "/projects/harbour/issues", "Harbour note 60", 25},
		{"mediawiki", "/wiki/Special:AllPages", "Café menu & crème brûlée", 66},
		{"wordpress", "/", "Harbour note 64", 10},
	} {
		t.Run(tt.app, func(t *testing.T) {
			t.Parallel()
			sh := newLabShell(t)
			sh.setUp("", openLab(t, tt.app).url+tt.page, "--no-template")
			records := sh.firstRead()
			if len(records) != tt.records {
				t.Fatalf("got %d records: %v", len(records), records)
			}
			sh.holds(records[0], `"`+tt.first+`"`)
		})
	}
}

// firstRead returns the records of the definition's first action.
func (sh labShell) firstRead() []jsontree.Value {
	sh.Helper()
	return jsontree.FindAll(sh.call(0, "lab."+mustLoad(sh.T, []byte(sh.definition())).Operations[0].Name), "/data/items/*")
}

func TestLabSetupDraftsAPrivateRedminePage(t *testing.T) {
	sh, app := newLabShell(t), openLab(t, "redmine")
	sh.setUp(app.password+"\n", app.url+"/projects/vault/issues", "--no-template", "--user", app.user)
	sh.holds(jsontree.Array(sh.firstRead()), "Lighthouse budget")
}

func TestLabRefreshDropsNothingWhileTheAppIsDown(t *testing.T) {
	sh, app := newLabShell(t), openLab(t, "redmine")
	target, _ := url.Parse(app.url)
	front := httptest.NewServer(httputil.NewSingleHostReverseProxy(target))
	defer front.Close()
	sh.setUp("", front.URL+"/projects/harbour/issues")
	before := sh.definition()

	front.Close()
	sh.equal(textAt(sh.pipe("", 30, "check", "lab", "--json"), "/verdict"), "unreachable")
	sh.pipe("", 30, "refresh", "lab", "-y")
	sh.equal(sh.definition(), before)
}
