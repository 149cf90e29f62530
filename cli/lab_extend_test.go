//go:build lab

package cli_test

import (
	"testing"
)

func TestLabSyncthingFromItsFrontAddress(t *testing.T) {
	t.Parallel()
	d, app := newDesktop(t), openLab(t, "syncthing")
	d.start("setup", app.url, "--name", "lab", "--user", app.user, "--client", "none", "-y").answer("assword", app.password).end(0)
	d.holds(d.pipe(0, "call", "lab.list-folders", "--fields", "id,label"), "f01", "Harbour note 01", "f36")
	d.holds(d.pipe(0, "call", "lab.get-folder", "--id", "f02"), "Harbour note 02", "!Harbour note 01")
	d.holds(d.pipe(0, "call", "lab.list-devices"), "deviceID")
	d.holds(d.pipe(0, "ls", "lab"), "!lang-en", "!.html")
}

func TestLabExtendATemplateWithItsDocument(t *testing.T) {
	t.Parallel()
	sh, app := newLabShell(t), openLab(t, "gitea")
	sh.setUp("", app.url)
	sh.pipe(app.token+"\n", 0, "login", "lab")
	sh.pipe("", 0, "extend", "lab", app.url+"/swagger.v1.json", "--include", "userListEmails,issueGetIssue", "-y")
	sh.holds(sh.call(0, "lab.user-list-emails"), app.user)
	extended := sh.definition()
	sh.pipe("", 0, "refresh", "lab", "-y")
	sh.equal(sh.definition(), extended)
}
