//go:build lab

package cli_test

import "testing"

func TestLabGiteaFromItsOwnDescription(t *testing.T) {
	sh, app := newLabShell(t), openLab(t, "gitea")
	sh.pipe("", 0, "draft", "openapi", app.url+"/swagger.v1.json", "--name", "lab", "--install")
	sh.pipe(app.token+"\n", 0, "login", "lab")

	titles, _ := sh.pages("/data/*/title", "lab.issue-list-issues", "--owner", "mina", "--repo", "harbour", "--state", "all")
	sh.equal(titles, labTitles(64))

	repo, label := app.scratchRepo()
	sh.change(0, "lab.issue-create-issue", "--owner", "mina", "--repo", repo, "--title", "부두 점검", "--labels", label)
	issue := "/api/v1/repos/mina/" + repo + "/issues/1"
	sh.equal(app.api("GET", issue, "", "/title"), "부두 점검")
	sh.equal(app.api("GET", issue, "", "/labels/0/name"), "urgent")
}
