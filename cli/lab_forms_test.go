//go:build lab

package cli_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/itda-go/itda/types/jsontree"
)

// Each journey drafts from the form of one record and edits another, whose values
// all differ. The record is read before and after without itda.

// match returns the first group of pattern in the page at path.
func (a labApp) match(path, pattern string) string {
	a.t.Helper()
	found := regexp.MustCompile(pattern).FindSubmatch(a.fetch("GET", a.url+path, "", false).Body)
	if found == nil {
		a.t.Fatalf("%s has no %s", path, pattern)
	}
	return string(found[1])
}

// postForm sends values to target, with the token that the page at from has.
func (a labApp) postForm(from, target, tokenName string, values url.Values) {
	a.t.Helper()
	values.Set(tokenName, a.match(from, `name="`+tokenName+`" value="([^"]+)"`))
	if answer := a.fetch("POST", a.url+target, values.Encode(), false); answer.Status != 200 {
		a.t.Fatalf("POST %s: %d", target, answer.Status)
	}
}

// editsOnly runs an edit, and requires that it changes record by nothing but these
// pairs of old and new text.
func (sh labShell) editsOnly(record func() string, args []string, replacements ...string) {
	sh.Helper()
	want := record()
	for i := 0; i < len(replacements); i += 2 {
		if !strings.Contains(want, replacements[i]) {
			sh.Fatalf("the record has no %q:\n%s", replacements[i], want)
		}
		want = strings.Replace(want, replacements[i], replacements[i+1], 1)
	}
	sh.change(0, args...)
	if diff := cmp.Diff(want, record()); diff != "" {
		sh.Errorf("after %v (-want +got):\n%s", args, diff)
	}
}

func TestLabADjangoEditChangesOneField(t *testing.T) {
	t.Parallel()
	const token, assets = "csrfmiddlewaretoken", "/admin/stock/asset/"
	sh, app, word := newLabShell(t), openLab(t, "django"), labWord()
	app.postForm("/admin/login/", "/admin/login/?next=/admin/", token, url.Values{"username": {app.user}, "password": {app.password}})
	app.postForm(assets+"add/", assets+"add/", token, url.Values{
		"name": {word}, "status": {"retired"}, "location": {"2"}, "price": {"7.25"}, "bought": {"2020-05-06"},
		"insured": {"on"}, "labels": {"1", "3"}, "notes": {"첫 줄 & <b>\r\n\r\n  indented"},
		"service_set-TOTAL_FORMS": {"2"}, "service_set-INITIAL_FORMS": {"0"},
		"service_set-0-what": {"Greased"}, "service_set-1-what": {"Painted"},
	})
	id := app.match(assets+"?q="+word, `/asset/(\d+)/change/`)
	t.Cleanup(func() { app.postForm(assets+id+"/delete/", assets+id+"/delete/", token, url.Values{"post": {"yes"}}) })
	record := func() string {
		return app.match(assets+id+"/change/", `(?s)<fieldset class="module aligned[^>]*>(.*)<div class="submit-row">`)
	}

	sh.setUp(app.password+"\n", app.url+assets+"22/change/", "--user", app.user)
	update := func(args ...string) []string { return append([]string{"lab.update-asset", "--id", id}, args...) }
	sh.editsOnly(record, update("--status", "In repair"), `"retired" selected`, `"retired"`, `"repair"`, `"repair" selected`)
	sh.editsOnly(record, update("--insured", "false"), `id="id_insured" checked`, `id="id_insured"`)
	sh.editsOnly(record, update("--labels", "spare"), `"1" selected>fragile`, `"1">fragile`)
	sh.editsOnly(record, update("--service_1_what", "Oiled"), `"Greased"`, `"Oiled"`)
}

func TestLabAShaarliEditKeepsABookmarkPrivate(t *testing.T) {
	t.Parallel()
	sh, app, word := newLabShell(t), openLab(t, "shaarli"), labWord()
	app.postForm("/login", "/login", "token", url.Values{"login": {app.user}, "password": {app.password}})
	app.postForm("/admin/shaare/2", "/admin/shaare", "token", url.Values{
		"lf_url": {"https://docs.example.test/" + word}, "lf_title": {word}, "lf_description": {"One\r\ntwo & três"},
		"lf_tags": {"scratch 메모"}, "lf_private": {"on"},
	})
	id := app.match("/?searchterm="+word, `/admin/shaare/(\d+)"`)
	t.Cleanup(func() {
		app.fetch("GET", app.url+"/admin/shaare/delete?id="+id+"&token="+app.match("/", `name="token" value="([^"]+)"`), "", false)
	})
	record := func() string { return app.match("/admin/shaare/"+id, `(?s)(name="lf_url".*)name="save_edit"`) }
	if !strings.Contains(record(), "checked") {
		t.Fatal("the bookmark is not private")
	}

	sh.setUp(app.password+"\n", app.url+"/admin/shaare/2", "--user", app.user)
	sh.editsOnly(record, []string{"lab.update-shaare", "--id", id, "--lf_title", "Renamed"}, `value="`+word+`"`, `value="Renamed"`)
}

func TestLabARedmineEditWithoutItsTemplate(t *testing.T) {
	t.Parallel()
	sh, app, word := newLabShell(t), openLab(t, "redmine"), labWord()
	app.sweepVault(word)
	id := app.api("POST", "/issues.json", `{"issue": {"project_id": "vault", "subject": "`+word+`", "tracker_id": 2,
		"description": "One\r\n\r\n  two & 셋", "priority_id": 4, "is_private": true, "done_ratio": 30, "estimated_hours": 1.5,
		"start_date": "2024-01-02", "due_date": "2024-03-04", "custom_fields": [{"id": 1, "value": "South"}]}}`, "/issue/id")
	record := func() string {
		issue, _ := jsontree.Parse([]byte(app.api("GET", "/issues/"+id+".json", "", "/issue")))
		return jsontree.Text(issue.(jsontree.Object).With("updated_on", nil))
	}

	sh.setUp(app.password+"\n", app.url+"/issues/7/edit", "--user", app.user, "--no-template")
	update := func(args ...string) []string { return append([]string{"lab.update-issue", "--id", id}, args...) }
	sh.editsOnly(record, update("--subject", "Renamed "+word), `"subject":"`, `"subject":"Renamed `)
	sh.editsOnly(record, update("--priority_id", "Low"), `{"id":4,"name":"Urgent"}`, `{"id":1,"name":"Low"}`)
	sh.editsOnly(record, update("--is_private", "false"), `"is_private":true`, `"is_private":false`)
}
