//go:build lab

package cli_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/types/jsontree"
)

func TestLabSignInFromTheFrontAddress(t *testing.T) {
	for name, c := range map[string]struct{ path, private, refusal string }{
		"django":    {"/admin/stock/asset/", "Harbour note 64", "correct username and password"},
		"shaarli":   {"/", "Harbour note 63", ""}, // it bans an address after a few wrong passwords
		"syncthing": {"/", "Syncthing", "did not accept that user name and password"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh, app := newLabShell(t), openLab(t, name)
			if c.refusal != "" {
				sh.holds(sh.pipe("wrong\n", 10, "setup", app.url, "--user", app.user, "-y", "--json"), c.refusal)
			}
			sh.setUp(app.password+"\n", app.url, "--user", app.user)
			sh.pipe(app.password+"\n", 0, "login", "lab") // with the name that setup was given
			auth := regexp.MustCompile(`(?m)^auth:\n(  .*\n)+`).FindString(sh.definition())
			entry := regexp.MustCompile(`name: (\S+)`).FindStringSubmatch(auth)[1]
			probe := fmt.Sprintf("site: {name: lab, base_url: %q}\n%soperations: [{name: see, path: %s, effect: read, auth: %s, "+
				"response: {format: html, html: {page: {text: {selector: html}}}}}]", app.url, auth, c.path, entry)
			sh.pipe(probe, 0, "add", "-", "--force", "-y")
			sh.holds(sh.call(0, "lab.see"), c.private)
		})
	}
}

// TestLabOAuthOutlivesItsToken needs the lab's Gitea, whose tokens last four
// seconds and whose refresh tokens are good once.
func TestLabOAuthOutlivesItsToken(t *testing.T) {
	for _, confidential := range []bool{false, true} {
		t.Run(fmt.Sprint("confidential=", confidential), func(t *testing.T) {
			sh, app := newLabShell(t), openLab(t, "gitea")
			registered, _ := jsontree.Parse(app.fetch("POST", app.url+"/api/v1/user/applications/oauth2", fmt.Sprintf(
				`{"name":"scratch-%s","redirect_uris":["http://127.0.0.1:18391/"],"confidential_client":%v}`, labWord(), confidential), true).Body)
			app.deleteLater("/api/v1/user/applications/oauth2/" + textAt(registered, "/id"))
			sh.pipe(fmt.Sprintf(`
site: {name: lab, base_url: "%[1]s/api/v1"}
auth:
  - {name: oauth, kind: oauth, flow: code, client_id: %[2]q, verify: whoami, redirect_url: "http://127.0.0.1:18391/",
     authorize_url: "%[1]s/login/oauth/authorize", token_url: "%[1]s/login/oauth/access_token"}
operations: [{name: whoami, path: /user, effect: read, auth: oauth}]`, app.url, textAt(registered, "/client_id")), 0, "add", "-", "-y")

			consent := filepath.Join(t.TempDir(), "consent")
			if err := os.WriteFile(consent+".sh", []byte(`echo "$1" > "$0.tmp"; mv "$0.tmp" `+consent), 0o600); err != nil {
				t.Fatal(err)
			}
			sh.system.Environ = append(sh.system.Environ, "BROWSER=sh "+consent+".sh")
			go app.grantInGitea(consent)
			sh.pipe(textAt(registered, "/client_secret"), 0, "login", "lab")

			for range 2 {
				time.Sleep(5 * time.Second) // Gitea goes by the real clock
				sh.clock.Advance(2 * time.Hour)
				sh.equal(textAt(sh.call(0, "lab.whoami"), "/data/login"), app.user)
			}
		})
	}
}

// grantInGitea plays the person in their browser, once the address to open is in a file.
func (a labApp) grantInGitea(file string) {
	var consent []byte
	for consent == nil && a.t.Context().Err() == nil {
		time.Sleep(50 * time.Millisecond)
		consent, _ = os.ReadFile(file)
	}
	send := func(page, target string, fields url.Values) {
		shown := a.fetch("GET", page, "", false).Body
		for _, hidden := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllSubmatch(shown, -1) {
			fields.Set(string(hidden[1]), string(hidden[2]))
		}
		a.fetch("POST", a.url+target, fields.Encode(), false)
	}
	send(a.url+"/user/login", "/user/login", url.Values{"user_name": {a.user}, "password": {a.password}})
	send(strings.TrimSpace(string(consent)), "/login/oauth/grant", url.Values{"granted": {"true"}})
}
