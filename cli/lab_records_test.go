//go:build lab

package cli_test

import (
	"cmp"
	"strings"
	"testing"
)

// From one list's address and with no template, an agent finds a record, opens it
// by the id that the search gave, and is told when a search finds nothing.
func TestLabRecordsWithoutATemplate(t *testing.T) {
	const title, text = "Zeppelin hangar inspection", "Made-up text number 21."
	for _, c := range []struct {
		app, path string
		signsIn   bool
		search    string // less its words
		open      string
		textAt    string
	}{
		{"django", "/admin/stock/asset/", true, "list-assets --q", "get-asset", "/data/notes"},
		{"shaarli", "/", true, "list-shaares --searchterm", "get-shaare", "/data/lf_description"},
		{"redmine", "/projects/harbour/issues", false, "search-issues --q", "get-issue", "/data/body"},
		{"gitea", "/mina/harbour/issues", false, "list-issues --q", "get-issue --user mina", "/data/body"},
		{"mediawiki", "/wiki/Special:AllPages", false, "search-pages --search", "get-page", "/data/body"},
		{"wordpress", "/?s=harbour", false, "list-posts --s", "get-post", "/data/body"},
	} {
		t.Run(c.app, func(t *testing.T) {
			app := openLab(t, c.app)
			s := &draftedSite{T: t, url: app.url, home: t.TempDir(), stdin: app.password}
			args := []string{"setup", app.url + c.path, "--name", "t", "-y", "--no-record", "--no-template"}
			if c.signsIn {
				args = append(args, "--user", app.user)
			}
			s.run(args...)

			s.call(c.search+" xylophonist", "/data/items", "[]")
			found := s.call(c.search + " zeppelin")
			record := s.call(c.open + " --id " + resultAt(found, "/data/items/0/id"))
			named := cmp.Or(resultAt(record, "/data/headline"), resultAt(record, "/data/lf_title")) // Shaarli's is read from its form
			if !strings.HasPrefix(named, title) || !strings.HasPrefix(resultAt(record, c.textAt), text) {
				t.Errorf("the record is %s\n%s", resultAt(record, "/data"), s.definition())
			}
		})
	}
}

func TestLabAnIssueHasItsCommentsAndNoOthers(t *testing.T) {
	app := openLab(t, "gitea")
	for _, c := range []struct {
		name, place string
		signIn      []string
	}{
		{"guest", "--user mina", nil},
		// The form for a new comment is built like a comment, and so is an event.
		{"signed in", "--user mina --repository harbour", []string{"--user", app.user}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := &draftedSite{T: t, url: app.url, home: t.TempDir(), stdin: app.password}
			args := []string{"setup", app.url + "/mina/harbour/issues", "--name", "t", "-y", "--no-record", "--no-template"}
			s.run(append(args, c.signIn...)...)
			get := "get-issue " + c.place + " --id "
			s.call(get+"7", "/data/comments/0/body", "확인했습니다.", "/data/comments/1", "")
			for _, id := range []string{"1", "2", "3", "4", "5", "6", "10", "21"} {
				s.call(get+id, "/data/comments", "[]")
			}
		})
	}
}
