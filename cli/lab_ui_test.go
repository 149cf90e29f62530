//go:build lab

package cli_test

import (
	"encoding/json"
	"fmt"
	"testing"
)

// TestLabUI does a day's work on Redmine with no terminal. With ITDA_SCREENSHOTS set
// to a folder it photographs each screen; docs/ui-review.png is its lab-review-light.png.
func TestLabUI(t *testing.T) {
	redmine, v := openLab(t, "redmine"), newViewer(t)
	v.system.Clock = nil // the pictures show the time left
	v.openUI()
	v.press("Add a site").fill("#address", redmine.url).fill("[name=name]", "tracker").press("Add")
	v.see("Looking at")
	v.inspect("lab-add").agreeUntil("Saved tracker")
	v.inspect("lab-added").press("Go to tracker").press("Sign in").see(redmine.url + "/my/api_key")
	v.inspect("lab-sign-in").fill("[type=password]", redmine.token).press("Continue").see("Signed in.")
	v.press("Go to tracker").press("Check").see("Verdict: ok").inspect("lab-check")
	v.press("Go to tracker").see("Accounts").inspect("lab-site")
	v.press("list-issues").fill(`[name="input.project"]`, "vault").press("Run").see("As your agent gets it").inspect("lab-read")
	v.press("Sites").see("1 account").inspect("lab-sites").press("Waiting")

	var ids []string
	for _, subject := range []string{"Replace the lamp on the north pier", "Repaint the tide board", "Order mooring rope"} {
		const description = "The lamp flickers after dusk.\n\nClose the pier on Monday at nine.\nTell the ferry crew first."
		issue, _ := json.Marshal(map[string]string{"project_id": "vault", "subject": subject, "description": description})
		id := redmine.api("POST", "/issues.json", `{"issue":`+string(issue)+`}`, "/issue/id")
		redmine.deleteLater("/issues/" + id + ".json")
		ids = append(ids, id)
	}
	field := func(id, pointer string) string {
		return redmine.api("GET", "/issues/"+id+".json", "", "/issue"+pointer)
	}

	approval := v.ask("tracker.update-issue", "--id", ids[0], "--status_id", "In Progress", "--priority_id", "High",
		"--comment", "The new lamp arrives a day late.",
		"--edits", `[{"input": "body", "old": "Monday at nine", "new": "Tuesday at ten"}]`)
	v.see("Replace the lamp").control("Approve")
	v.inspect("lab-review").press("Approve").see("Take it back")
	v.pipe(0, "call", "tracker.update-issue", "--approval", approval)
	v.see("The site accepted it.")
	v.holds(field(ids[0], "/description"), "flickers after dusk", "Tuesday at ten")

	each := fmt.Sprintf(`[{"id": %s}, {"id": %s}, {"id": %s}]`, ids[0], ids[1], ids[2])
	approval = v.ask("tracker.update-issue", "--status_id", "Closed", "--each", each)
	v.press("2 Repaint").control("Approve 2 of 3")
	v.inspect("lab-batch").press("Approve").see("Take it back")
	v.pipe(0, "call", "tracker.update-issue", "--approval", approval)
	v.see("The site accepted 2 of 3.").inspect("lab-ended")
	v.holds(field(ids[0], "/status/name")+field(ids[1], "/status/name")+field(ids[2], "/status/name"), "ClosedNewClosed")

	v.press("Activity").see("The log is whole").inspect("lab-activity")
}
