//go:build lab

package cli_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLabJobCountIssuesByLabel(t *testing.T) {
	const issues = 268
	app := openLab(t, "gitea")
	repo, urgent := app.scratchRepo()
	path := "/api/v1/repos/mina/" + repo
	paint := app.api("POST", path+"/labels", `{"name":"paint","color":"#00cc00"}`, "/id")
	for n := range issues {
		labels := []string{"", urgent, paint, urgent + "," + paint, paint}[n%5]
		app.api("POST", path+"/issues", fmt.Sprintf(`{"title":"Berth %d needs work","labels":[%s]}`, n, labels), "")
	}
	j := newLabJob(t, app, "API_KEY", app.token, false)

	result := j.call("app_list_issues", "ok", map[string]any{
		"owner": "mina", "repo": repo, "pages": 50,
		"jq": `[.[].labels[]?] | group_by(.) | map({(.[0]): length}) | add`,
	})

	j.requireAtMost(labCost{calls: 1, bytes: 1000})
	if got := textAt(result, "/data"); got != `{"paint":160,"urgent":107}` {
		t.Errorf("the counts are %s", got)
	}
	if unseen := textAt(result, "/meta/next") + textAt(result, "/meta/incomplete"); unseen != "" {
		t.Errorf("the list is said to go on: %s", unseen)
	}
}

func TestLabJobAnswerFromTheEndOfALongPage(t *testing.T) {
	const answer = "The code of the fuel dock is 4711."
	for app, open := range map[string]func(*testing.T) labText{"mediawiki": mediaWikiText, "redmine": redmineWikiText} {
		t.Run(app, func(t *testing.T) {
			page := open(t)
			page.put(longText() + "\n" + answer)
			j := newLabJob(t, page.app, page.secretName, page.secret, false)

			args := maps.Clone(page.record)
			args["find"] = "fuel dock code"
			result := j.call("app_"+page.read, "ok", args)

			j.requireAtMost(labCost{calls: 1, bytes: 1500})
			if got := textAt(result, "/data"); !strings.Contains(got, answer) {
				t.Errorf("found %s", got)
			}
		})
	}
}

// redminePDF returns an issue as Redmine prints it.
func redminePDF(t *testing.T, description string) []byte {
	app := openLab(t, "redmine")
	project := "scratch-" + labWord()
	app.api("POST", "/projects.json", fmt.Sprintf(`{"project":{"name":%q,"identifier":%[1]q,"is_public":true}}`, project), "")
	app.deleteLater("/projects/" + project + ".json")
	issue := `{"issue":{"subject":"Fees","description":` + jsonOf(description) + `}}`
	id := app.api("POST", "/projects/"+project+"/issues.json", issue, "/issue/id")
	return app.fetch("GET", app.url+"/issues/"+id+".pdf", "", false).Body
}

func TestLabJobReadAnAttachedFile(t *testing.T) {
	const table, sentence = "item,qty\nfender,12\n밧줄,3\n", "A night at the café berth costs €42."
	for name, c := range map[string]struct {
		contents []byte
		want     string
	}{"stock.csv": {[]byte(table), table}, "fees.pdf": {redminePDF(t, sentence), sentence}} {
		t.Run(name, func(t *testing.T) {
			app := openLab(t, "gitea")
			repo, _ := app.scratchRepo()
			issue := "/api/v1/repos/mina/" + repo + "/issues"
			app.api("POST", issue, `{"title":"Files"}`, "")
			file := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(file, c.contents, 0o600); err != nil {
				t.Fatal(err)
			}
			j := newLabJob(t, app, "API_KEY", app.token, false)
			upload := func(file string) {
				j.change("app_upload_file", map[string]any{"owner": "mina", "repo": repo, "number": 1, "file": file})
			}
			upload(file)
			*j.cost = labCost{}

			id := app.api("GET", issue+"/1/assets", "", "/0/uuid")
			result := j.call("app_get_attachment", "ok", map[string]any{"id": id, "text": true})

			j.requireAtMost(labCost{calls: 1, bytes: 2000})
			if got := textAt(result, "/data/text"); !strings.Contains(got, c.want) {
				t.Errorf("the text is %q", got)
			}
			upload(textAt(result, "/data/path"))
			again := app.fetch("GET", app.api("GET", issue+"/1/assets", "", "/1/browser_download_url"), "", true)
			if string(again.Body) != string(c.contents) {
				t.Error("the download did not come back to the app as it was")
			}
		})
	}
}
