//go:build lab

package cli_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/types/jsontree"
)

// A labCost is what a job costs: the agent its calls and bytes, and the person their prompts.
type labCost struct{ calls, bytes, prompts int }

// addCall counts what the model writes and reads. A client gives it the text of a
// result or its structured copy, never both.
func (c *labCost) addCall(tool string, args map[string]any, result *sdk.CallToolResult) {
	c.calls++
	c.bytes += len(tool) + len(jsonOf(args))
	for _, content := range result.Content {
		if text, isText := content.(*sdk.TextContent); isText {
			c.bytes += len(text.Text)
		} else {
			c.bytes += len(jsonOf(content))
		}
	}
}

// A labJob is an agent at work on an app called "app", for a person who says yes.
// The pace counts toward the 45 s of a call, though the clock skips it.
type labJob struct {
	labAgent
	shell  labShell
	inForm bool // the person answers in the client's form, and otherwise in a terminal
}

// The places where a person can answer, by whether it is a form.
var labAnswerPlaces = map[string]bool{"in a terminal": false, "in a form": true}

func newLabJob(t *testing.T, app labApp, secretName, secret string, inForm bool) *labJob {
	sh := newLabShell(t)
	sh.system.Environ = append(sh.system.Environ, "ITDA_SECRET__APP__DEFAULT__"+secretName+"="+secret)
	sh.pipe("", 0, "setup", app.url, "--name", "app", "-y")
	j := &labJob{shell: sh, inForm: inForm}
	if !inForm {
		j.labAgent = sh.agent(nil)
		return j
	}
	j.labAgent = sh.agent(&sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			j.cost.prompts++
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
		},
	}, "--approve-in-client")
	return j
}

// change makes a change as the remedies tell an agent to, and returns the last result.
func (j *labJob) change(tool string, args map[string]any) jsontree.Value {
	j.Helper()
	var result jsontree.Value
	if j.inForm {
		result = j.call(tool, "ok", args)
	} else {
		id := textAt(j.call(tool, "approval_required", args), "/approval")
		j.cost.prompts++
		j.shell.approve(id)
		result = j.call(tool, "ok", map[string]any{"approval": id})
	}
	for textAt(result, "/meta/remaining") != "" {
		result = j.call(tool, "ok", map[string]any{"approval": textAt(result, "/meta/approval")})
	}
	return result
}

// requireAtMost fails a job that has cost more than most.
func (j *labJob) requireAtMost(most labCost) {
	j.Helper()
	j.Logf("the job cost %+v", *j.cost)
	if j.cost.calls > most.calls || j.cost.bytes > most.bytes || j.cost.prompts > most.prompts {
		j.Errorf("want at most %+v", most)
	}
}

func TestLabJobMendOneTypo(t *testing.T) {
	for app, open := range map[string]func(*testing.T) labText{"mediawiki": mediaWikiText, "redmine": redmineWikiText} {
		for place, inForm := range labAnswerPlaces {
			t.Run(app+" "+place, func(t *testing.T) {
				page := open(t)
				page.put(longText())
				j := newLabJob(t, page.app, page.secretName, page.secret, inForm)

				look := maps.Clone(page.record)
				look["find"] = "loged"
				if found := textAt(j.call("app_"+page.read, "ok", look), "/data"); !strings.Contains(found, "loged berth 650") {
					t.Fatalf("found %s", found)
				}
				args := maps.Clone(page.record)
				args["edits"] = []map[string]string{{"input": page.input, "old": "loged", "new": "logged"}}
				j.change("app_"+page.change, args)

				j.requireAtMost(labCost{calls: 3, bytes: 3000, prompts: 1})
				if page.get() != strings.Replace(longText(), "loged", "logged", 1) {
					t.Error("the app's text is not the old one with that word mended")
				}
			})
		}
	}
}

// labIssues are 15 open issues in an app, as the test itself reaches them.
type labIssues struct {
	app           labApp
	list, closing map[string]any // the arguments that all of them share
	key           string
	countClosed   func() int
	// isReadBack is true if each change takes a third request, so that 15 take over 45 s.
	isReadBack bool
}

const labIssueCount = 15

func giteaIssues(t *testing.T) labIssues {
	app := openLab(t, "gitea")
	repo, _ := app.scratchRepo()
	path := "/api/v1/repos/mina/" + repo + "/issues"
	for n := range labIssueCount {
		app.api("POST", path, fmt.Sprintf(`{"title":"Berth %d needs a new fender","body":"Kept."}`, n), "")
	}
	return labIssues{
		app: app, key: "number",
		list:        map[string]any{"owner": "mina", "repo": repo},
		closing:     map[string]any{"owner": "mina", "repo": repo, "state": "closed"},
		countClosed: func() int { return strings.Count(app.api("GET", path+"?state=closed", "", ""), `"body":"Kept."`) },
	}
}

func redmineIssues(t *testing.T) labIssues {
	app := openLab(t, "redmine")
	project := "scratch-" + labWord()
	app.api("POST", "/projects.json", fmt.Sprintf(`{"project":{"name":%q,"identifier":%[1]q,"is_public":false}}`, project), "")
	app.deleteLater("/projects/" + project + ".json")
	path := "/projects/" + project + "/issues.json"
	for n := range labIssueCount {
		app.api("POST", path, fmt.Sprintf(`{"issue":{"subject":"Berth %d needs a new fender","description":"Kept."}}`, n), "")
	}
	return labIssues{
		app: app, key: "id", isReadBack: true, // it answers 204 also when it refuses a status
		list:    map[string]any{"project": project},
		closing: map[string]any{"status_id": 5},
		countClosed: func() int {
			return strings.Count(app.api("GET", path+"?status_id=closed", "", ""), `"description":"Kept."`)
		},
	}
}

func TestLabJobCloseFifteenIssues(t *testing.T) {
	for app, open := range map[string]func(*testing.T) labIssues{"gitea": giteaIssues, "redmine": redmineIssues} {
		for place, inForm := range labAnswerPlaces {
			t.Run(app+" "+place, func(t *testing.T) {
				issues := open(t)
				j := newLabJob(t, issues.app, "API_KEY", issues.app.token, inForm)

				issues.list["fields"] = []string{issues.key, "title"}
				var each []map[string]any
				for _, id := range jsontree.FindAll(j.call("app_list_issues", "ok", issues.list), "/data/*/"+issues.key) {
					each = append(each, map[string]any{issues.key: id})
				}
				issues.closing["each"] = each
				j.change("app_update_issue", issues.closing)

				most := labCost{calls: 3, bytes: 4500, prompts: 1}
				if issues.isReadBack && !inForm {
					most = labCost{calls: 4, bytes: 5000, prompts: 1}
				}
				j.requireAtMost(most)
				if closed := issues.countClosed(); closed != labIssueCount {
					t.Errorf("the app has %d issues that are closed and otherwise as they were", closed)
				}
			})
		}
	}
}
