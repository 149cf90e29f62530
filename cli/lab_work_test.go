//go:build lab

package cli_test

import "fmt"

// These parts of the templates' journeys check what the app itself has afterwards.

func (a labApp) requireAt(path, pointer, want string) {
	a.t.Helper()
	if got := a.api("GET", path, "", pointer); got != want {
		a.t.Errorf("%s has %q at %s, want %q", path, got, pointer, want)
	}
}

// labGiteaTriage labels issue 1 of repo, which has the label urgent, and attaches a file to it.
func labGiteaTriage(app labApp, r *siteRig, repo string) {
	issue, api := ` {"owner":"mina","repo":"`+repo+`","number":1`, "/api/v1/repos/mina/"+repo
	app.api("POST", api+"/labels", `{"name":"needs info","color":"#0000cc"}`, "")

	r.expect("add-labels"+issue+`,"labels":["neds info"]}`, "bad_request")
	r.expect("add-labels"+issue+`,"labels":["Needs Info"]}`, `"name":"needs info"`, `"name":"urgent"`)
	r.expect("remove-label"+issue+`,"label":"urgent"}`, "null$")
	app.requireAt(api+"/issues/1", "/labels/0/name", "needs info")
	app.requireAt(api+"/issues/1", "/labels/1", "")

	picture := labPicture(app.t)
	attached := r.expect("upload-file"+issue+fmt.Sprintf(`,"file":%q}`, picture), `"name":"사진.png"`)
	r.expect(fmt.Sprintf(`get-attachment {"id":%q}`, textAt(attached, "/id")), sha256Of(app.t, picture))
	app.requireAt(api+"/issues/1", "/body", "Kept.")
}

// labGiteaReview reviews the pull request of repo, which adds a.txt.
func labGiteaReview(app labApp, r *siteRig, repo string) {
	api := "/api/v1/repos/mina/" + repo + "/pulls"
	number := app.api("GET", api, "", "/0/number")
	pull := ` {"owner":"mina","repo":"` + repo + `","number":` + number

	r.expect("get-pull"+pull+"}", `"title":"Dredge"`, `"commit":"`)
	r.expect("get-diff"+pull+"}", `+++ b/a.txt`, `\n+a`)
	r.expect("list-reviews"+pull+"}", "[]")
	r.expect("add-review"+pull+`,"verdict":"approve"}`, "site_rejected") // it is her own
	review := r.expect("add-review"+pull+`,"body":"One question.","comments":[{"path":"a.txt","new_position":1,"body":"Why a?"}]}`,
		`"state":"COMMENT"`)
	app.lossy(r).expect("add-review"+pull+`,"body":"Lost."}`, labLanded)
	r.expect("list-reviews"+pull+"}", `"body":"One question.","comments":1`, `"body":"Lost."`, " of 2$")
	r.expect("list-review-comments"+pull+`,"review_id":`+textAt(review, "/id")+"}", `"path":"a.txt","line":1`, "Why a?")
	app.requireAt(api+"/"+number+"/reviews", "/0/state", "COMMENT")
}

// labRedmineTime logs time on an issue, which takes its entries along when it is deleted.
func labRedmineTime(app labApp, r *siteRig, issue string) {
	entry := `log-time {"issue_id":` + issue + `,"hours":1.5,"date":"2026-03-02"`
	r.expect("list-activities", `{"id":9,"name":"Development"}`)
	r.expect(entry+`,"activity":"Developmnt"}`, "bad_request")
	logged := r.expect(entry+`,"activity":"Development","comment":"준설"}`, `"hours":1.5`)
	own := "/time_entries/" + textAt(logged, "/id") + ".json"
	app.requireAt(own, "/time_entry/activity/id", "9")
	app.requireAt(own, "/time_entry/spent_on", "2026-03-02")
	app.lossy(r).expect(entry+`,"activity":8,"comment":"Lost"}`, labLanded)
	r.expect(`list-time-entries {"issue_id":`+issue+`,"from":"2026-03-02"}`, `"comment":"준설"`, " of 2$")
	r.expect(`list-time-entries {"from":"last week"}`, "bad_request")
}
