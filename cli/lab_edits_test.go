//go:build lab

package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A labText is one long text in an app, as the test itself reaches it.
type labText struct {
	app        labApp
	secret     string
	secretName string // as the template calls it, in a variable

	read, change string         // the template's tools
	record       map[string]any // the inputs that name it
	readWith     map[string]any // what else the read needs
	input        string

	get func() string
	put func(string)
}

// longText returns about 60 KB, with one typo in the part that a first result lacks.
func longText() string {
	var b strings.Builder
	for n := 1; n <= 720; n++ {
		if n%60 == 0 {
			fmt.Fprintf(&b, "== Part %d ==\n", n/60)
		}
		fmt.Fprintf(&b, "Entry %03d: the tide turned, and the pilot logged berth %03d as 정상 before noon.\n", n, n)
	}
	return strings.Replace(b.String(), "logged berth 650", "loged berth 650", 1) + "The end."
}

func jsonOf(v any) string {
	encoded, _ := json.Marshal(v)
	return string(encoded)
}

func mediaWikiText(t *testing.T) labText {
	app, title := openLab(t, "mediawiki"), "User:Mina/"+labWord()
	const api = "/w/api.php?format=json&formatversion=2&action="
	return labText{
		app: app, secret: app.wikiSession(title), secretName: "SESSION",
		read: "get_page", change: "edit_page", record: map[string]any{"title": title}, input: "text",
		get: func() string {
			return app.api("GET", api+"parse&prop=wikitext&page="+url.QueryEscape(title), "", "/parse/wikitext")
		},
		put: func(text string) {
			token := app.api("GET", api+"query&meta=tokens", "", "/query/tokens/csrftoken")
			app.api("POST", api+"edit", url.Values{"title": {title}, "text": {text}, "token": {token}}.Encode(), "")
		},
	}
}

func redmineWikiText(t *testing.T) labText {
	app, title := openLab(t, "redmine"), "Log_"+labWord()
	path := "/projects/vault/wiki/" + title + ".json"
	app.deleteLater(path)
	return labText{
		app: app, secret: app.token, secretName: "API_KEY",
		read: "get_page", change: "edit_page", record: map[string]any{"project": "vault", "title": title}, input: "text",
		get: func() string { return app.api("GET", path, "", "/wiki_page/text") },
		put: func(text string) { app.api("PUT", path, `{"wiki_page":{"text":`+jsonOf(text)+`}}`, "") },
	}
}

func redmineIssueText(t *testing.T) labText {
	app := openLab(t, "redmine")
	id := app.api("POST", "/projects/vault/issues.json", `{"issue":{"subject":"Pilot log"}}`, "/issue/id")
	path := "/issues/" + id + ".json"
	app.deleteLater(path)
	return labText{
		app: app, secret: app.token, secretName: "API_KEY",
		read: "get_issue", change: "update_issue", record: map[string]any{"id": id}, input: "body",
		get: func() string { return strings.ReplaceAll(app.api("GET", path, "", "/issue/description"), "\r\n", "\n") },
		put: func(text string) { app.api("PUT", path, `{"issue":{"description":`+jsonOf(text)+`}}`, "") },
	}
}

func wordPressText(t *testing.T) labText {
	app := openLab(t, "wordpress")
	id := app.api("POST", "/wp-json/wp/v2/posts", `{"title":"Pilot log"}`, "/id")
	path := "/wp-json/wp/v2/posts/" + id
	app.deleteLater(path + "?force=true")
	return labText{
		app: app, secret: app.user + ":" + app.token, secretName: "API_KEY",
		read: "get_post", change: "update_post", record: map[string]any{"id": id}, input: "body",
		readWith: map[string]any{"context": "edit"},
		get:      func() string { return app.api("GET", path+"?context=edit", "", "/content/raw") },
		put:      func(text string) { app.api("POST", path, `{"content":`+jsonOf(text)+`}`, "") },
	}
}

// A labEditor is an agent whose person says yes to every review, once meanwhile has run.
type labEditor struct {
	labAgent
	labText
	review    string
	meanwhile func()
}

func newLabEditor(t *testing.T, text labText) *labEditor {
	sh := newLabShell(t)
	sh.system.Environ = append(sh.system.Environ, "ITDA_SECRET__APP__DEFAULT__"+text.secretName+"="+text.secret)
	sh.pipe("", 0, "setup", text.app.url, "--name", "app", "-y")
	e := &labEditor{labText: text, meanwhile: func() {}}
	e.labAgent = sh.agent(&sdk.ClientOptions{
		ElicitationHandler: func(_ context.Context, asked *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			e.review = asked.Params.Message
			e.meanwhile()
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
		},
	}, "--approve-in-client")
	return e
}

// use calls a tool on the record, and returns the reason of its refusal and the size of its arguments.
func (e *labEditor) use(tool, status string, more map[string]any) (reason string, written int) {
	e.Helper()
	args := maps.Clone(e.record)
	maps.Copy(args, more)
	return textAt(e.call("app_"+tool, status, args), "/reason"), len(jsonOf(args))
}

func (e *labEditor) edit(old, with string) map[string]any {
	return map[string]any{"edits": []map[string]string{{"input": e.input, "old": old, "new": with}}}
}

func (e *labEditor) requireText(want string) {
	e.Helper()
	if got := e.get(); got != want {
		e.Fatalf("the app has %d bytes that end in %q, want %d", len(got), got[max(0, len(got)-40):], len(want))
	}
}

func TestLabOneEditMendsATypoAndLosesNothing(t *testing.T) {
	for name, open := range map[string]func(*testing.T) labText{
		"mediawiki": mediaWikiText, "redmine wiki": redmineWikiText, "redmine issue": redmineIssueText, "wordpress": wordPressText,
	} {
		t.Run(name, func(t *testing.T) {
			e, text := newLabEditor(t, open(t)), longText()
			e.put(text)

			_, written := e.use(e.change, "ok", e.edit("loged", "logged"))
			text = strings.Replace(text, "loged", "logged", 1)
			e.requireText(text)
			t.Logf("%d bytes of %d were written, for this review:\n%s", written, len(text), e.review)
			if written > 300 || strings.Count(e.review, "\n") > 12 || !strings.Contains(e.review, "logged berth 650") {
				t.Error("that is too much, or the review lacks the passage")
			}

			// Someone adds a line while the person reads the review.
			text += "\nTheirs."
			e.meanwhile = func() { e.put(text) }
			if reason, _ := e.use(e.change, "approval_expired", e.edit("Entry 001", "First")); reason != "record_changed" {
				t.Errorf("the reason is %q", reason)
			}
			e.requireText(text)

			// Someone adds another between the agent's read and its whole text.
			e.use(e.read, "ok", e.readWith)
			text += "\nTheirs again."
			e.put(text)
			e.review = ""
			if reason, _ := e.use(e.change, "approval_expired", map[string]any{e.input: "Mine."}); reason != "record_changed" || e.review != "" {
				t.Errorf("the reason is %q, after the review %q", reason, e.review)
			}
			e.requireText(text)

			e.use(e.read, "ok", e.readWith)
			e.meanwhile = func() {}
			e.use(e.change, "ok", map[string]any{e.input: "Mine."})
			if !strings.HasPrefix(e.review, "Warning: "+e.input+" shrinks by 99%") || strings.Count(e.review, "\n") > 24 {
				t.Errorf("the review of losing the text is\n%s", e.review)
			}
		})
	}
}

func TestLabMediaWikiEditsOneSection(t *testing.T) {
	e := newLabEditor(t, mediaWikiText(t))
	e.put("Lead.\n\n== North ==\nOne.\n\n== South ==\nTwo.")
	e.meanwhile = func() { e.put("Their lead.\n\n== North ==\nOne.\n\n== South ==\nTwo.") }
	e.use(e.change, "ok", map[string]any{"section": 1, "text": "== North ==\nClosed."})
	e.requireText("Their lead.\n\n== North ==\nClosed.\n\n== South ==\nTwo.")

	// A redirect is changed itself, and is not compared with the page that it leads to.
	e.put("#REDIRECT [[Harbour note 01]]")
	e.meanwhile = func() {}
	e.use(e.change, "ok", e.edit("note 01", "note 02"))
	e.requireText("#REDIRECT [[Harbour note 02]]")
}

func TestLabRedmineReviewNamesItsIds(t *testing.T) {
	e := newLabEditor(t, redmineIssueText(t))
	path := fmt.Sprintf("/issues/%s.json", e.record["id"])
	e.app.api("PUT", path, `{"issue":{"description":"Kept.","due_date":"2030-01-31"}}`, "")
	e.use(e.change, "ok", map[string]any{"status_id": 2, "assignee_id": 6, "due_date": nil})
	for _, want := range []string{"Pilot log", "New (1) → In Progress (2)", "(empty) → José Núñez (6)", "2030-01-31 → (empty)"} {
		if !strings.Contains(e.review, want) {
			t.Errorf("the review lacks %q:\n%s", want, e.review)
		}
	}
	e.requireText("Kept.")
	if due := e.app.api("GET", path, "", "/issue/due_date"); due != "" {
		t.Errorf("the issue is still due on %s", due)
	}
}
