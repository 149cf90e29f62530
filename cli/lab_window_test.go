//go:build lab

package cli_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/types/jsontree"
)

func TestLabRecordingRedmine(t *testing.T) {
	t.Parallel()
	d, app, word := newDesktop(t), openLab(t, "redmine"), labWord()
	app.sweepVault(word)
	record := d.start("record", app.url+"/projects/vault/issues", "--name", "lab", "--install")
	d.window().fill("#username", app.user).fill("#password", app.password).click("#login-submit").see("table.issues").
		fill("#q", "Lighthouse").submit("#q").see("#search-results").
		click("#main-menu a.issues").click(".contextual a.new-issue").
		fill("#issue_subject", "By hand "+word).click("#issue-form [name=commit]").see("#flash_notice")
	screen := record.answer(whenDone, "").answer("Install lab?", "y").
		answer("Try the reads", "y").answer("Keep the session", "y").end(0)
	d.holds(screen+d.stored("specs/lab/*"), "!"+app.password, "!"+word)
	d.holds(d.pipe(0, "describe", "lab.get-feed"), "!--key") // Redmine's feed links hold a secret of their own

	d.holds(d.pipe(0, "call", "lab.list-issues"), "Lighthouse budget", word)
	d.holds(d.pipe(0, "call", "lab.search", "--q", "budget"), "Lighthouse budget")
	posted, _ := jsontree.Parse([]byte(d.change("lab.create-projects-vault-issue", "--subject", "대신 "+word)))
	issue := strings.TrimPrefix(textAt(posted, "/data/location"), app.url) + ".json"
	d.holds(app.api("GET", issue, "", "/issue"), `"subject":"대신 `+word+`"`, `"name":"Vault"`, "!Anonymous")

	// Redmine rewrites its cookie on the way to the sign-in page, which is not yet a session.
	d.pipe(0, "logout", "lab")
	login := d.start("login", "lab", "--url", "/")
	d.window().click("a.login").fill("#username", app.user).fill("#password", app.password).click("#login-submit")
	login.end(0)
	d.holds(d.pipe(0, "call", "lab.list-issues"), "Lighthouse budget")
}
