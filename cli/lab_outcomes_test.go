//go:build lab

package cli_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/text"
)

// write installs a definition of the app from its operations.
func (sh labShell) write(app labApp, definition string) {
	sh.Helper()
	sh.pipe("site: {name: lab, base_url: "+app.url+"}\n"+definition, 0, "add", "-")
}

func TestLabRedmineSaysWhyItRefuses(t *testing.T) {
	t.Parallel()
	sh, app, word := newLabShell(t), openLab(t, "redmine"), labWord()
	app.sweepVault(word)
	sh.write(app, `
auth:
  - {name: session, kind: browser, login: {path: /login, user: username, password: password}}
operations:
  - name: create
    method: POST
    path: /projects/vault/issues
    auth: session
    form: {page: /projects/vault/issues/new, selector: "#issue-form"}
    body: {form: {subject: {wire: "issue[subject]"}, due: {wire: "issue[due_date]"}}}
  - {name: search, path: /search, effect: read, auth: session, query: {q: {}},
     response: {required_html_fields: [{selector: "#search-results"}], html: {items: "#search-results dt", fields: {title: {}}}}}`)
	sh.pipe(app.password+"\n", 0, "login", "lab", "--user", app.user)

	refusal := sh.change(14, "lab.create", "--subject", word, "--due", "2001-01-01")
	sh.holds(refusal, "Due date must be greater than start date")
	nothing := sh.call(0, "lab.search", "--q", word)
	sh.equal(textAt(nothing, "/data/items")+textAt(nothing, "/meta/incomplete"), "[]")

	for _, subject := range []string{"Security check " + word, "Session expired " + word} {
		location := textAt(sh.change(0, "lab.create", "--subject", subject), "/data/location")
		sh.equal(app.api("GET", strings.TrimPrefix(location, app.url)+".json", "", "/issue/subject"), subject)
	}
}

func TestLabDjangoAsksWhetherOneIsSure(t *testing.T) {
	t.Parallel()
	const token, assets = "csrfmiddlewaretoken", "/admin/stock/asset/"
	sh, app, word := newLabShell(t), openLab(t, "django"), labWord()
	app.postForm("/admin/login/", "/admin/login/?next=/admin/", token, url.Values{"username": {app.user}, "password": {app.password}})
	app.postForm(assets+"add/", assets+"add/", token, url.Values{
		"name": {word}, "status": {"retired"}, "location": {"2"}, "price": {"1"}, "bought": {"2020-05-06"},
		"service_set-TOTAL_FORMS": {"0"}, "service_set-INITIAL_FORMS": {"0"},
	})
	id := app.match(assets+"?q="+word, `/asset/(\d+)/change/`)
	sh.write(app, `
auth:
  - {name: session, kind: browser, login: {path: /admin/login/, user: username, password: password}}
operations:
  - name: update
    method: POST
    path: "/admin/stock/asset/{id}/change/"
    auth: session
    params: {id: {}}
    form: {page: "/admin/stock/asset/{id}/change/", selector: "#asset_form"}
    body: {form: {bought: {}}}
  - name: remove
    method: POST
    path: /admin/stock/asset/
    auth: session
    preflight: [{name: list, path: /admin/stock/asset/, extract: {csrf: "css:[name=csrfmiddlewaretoken]@value"}}]
    body:
      form:
        csrfmiddlewaretoken: {const: "{{step.list.csrf}}"}
        action: {const: delete_selected}
        id: {wire: _selected_action}
        post: {}`)
	sh.pipe(app.password+"\n", 0, "login", "lab", "--user", app.user)

	sh.holds(sh.change(14, "lab.update", "--id", id, "--bought", "soon"), "bought: Enter a valid date")
	question := sh.change(14, "lab.remove", "--id", id)
	sh.equal(textAt(question, "/reason"), "confirmation")
	sh.holds(question, "post=yes")
	app.match(assets+"?q="+word, `/asset/(\d+)/change/`)
	sh.change(0, "lab.remove", "--id", id, "--post", "yes")
	app.match(assets+"?q="+word, `(0 results)`)
}

func TestLabAMediaWikiPreviewIsNoSuccess(t *testing.T) {
	t.Parallel()
	sh, app, title := newLabShell(t), openLab(t, "mediawiki"), "Scratch "+labWord()
	app.wikiSession(title)
	const edit = `
  - name: %s
    method: POST
    path: /w/index.php
    auth: session
    params: {title: {}}
    form: {page: "/w/index.php?title={title}&action=edit", selector: "#editform", button: %s}
    body: {multipart: {fields: {text: {wire: wpTextbox1}}}}`
	sh.write(app, `
auth:
  - {name: session, kind: browser, login: {path: "/wiki/Special:UserLogin", user: wpName, password: wpPassword}}
operations:
  - {name: get, path: /w/index.php, effect: read, query: {title: {}, action: {const: raw}}, response: {format: text}}`+
		fmt.Sprintf(edit, "preview", "wpPreview")+fmt.Sprintf(edit, "save", "wpSave"))
	sh.pipe(app.password+"\n", 0, "login", "lab", "--user", app.user)

	preview := sh.change(14, "lab.preview", "--title", title, "--text", "Only a draft")
	sh.equal(textAt(preview, "/reason"), "preview")
	sh.call(2, "lab.get", "--title", title)

	long := strings.TrimSpace(strings.Repeat("Session expired, said the 항구 log.\n", 2000))
	sh.change(0, "lab.save", "--title", title, "--text", long)
	agent, args, read := sh.agent(nil), map[string]any{"title": title}, ""
	for more := true; more; more = args["next"] != "" {
		result := agent.call("lab_get", "ok", args)
		read += strings.ReplaceAll(textAt(result, "/data"), text.CutMark, "")
		args["next"] = textAt(result, "/meta/next")
	}
	if read != long {
		t.Errorf("read %d bytes of %d", len(read), len(long))
	}
}
