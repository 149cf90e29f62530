//go:build lab

package cli_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/itda-go/itda/types/jsontree"
)

const (
	labLanded   = "action_outcome_unknown landed$"
	labWrongKey = "0123456789abcdef0123456789abcdef01234567"
)

func TestLabGiteaTemplate(t *testing.T) {
	t.Parallel()
	app := openLab(t, "gitea")
	app.recognise("/mina/vault", "")
	r := app.recognise("/mina/harbour/issues", "Harbour Forge")

	const harbour = ` {"owner":"mina","repo":"harbour"`
	r.expect(`search {"q":"zeppelin"}`, `[{"repo":"mina/harbour","number":21,"title":"Zeppelin hangar inspection"`, "] of 1$")
	r.expectPages("list-issues"+harbour+`,"state":"all"}`, "number", 64, 4)
	r.expectPages("list-issues"+harbour+`,"state":"all","limit":100}`, "number", 64, 2)
	r.expectPages("list-recent-issues", "number", 60, 3)
	r.expect("list-issues"+harbour+`,"labels":["bug"],"assignee":"jose"}`, `"labels":["bug"],"assignees":["jose"]`, " of 7$")
	issue := r.expect("get-issue"+harbour+`,"number":7}`, "한글 회의록 정리", `"attachment_names":["plan.png"]`)
	r.expect(fmt.Sprintf(`get-attachment {"id":%q}`, textAt(issue, "/attachment_ids/0")), labPlanSHA256)
	r.expect("list-comments"+harbour+`,"number":7}`, `"author":"mina"`, "확인했습니다.")
	r.expect("list-labels"+harbour+"}", `{"id":1,"name":"bug"`, " of 2$")
	r.expect("list-repos", `"owner":"mina","repo":"harbour"`, " of 1$")
	r.expect("list-files"+harbour+"}", `"docs/tide table.md"`, " of 3$")
	r.expect("get-file"+harbour+`,"path":"docs/tide table.md"}`, `"text":"High tide at six.\n"`)
	r.expect("list-commits"+harbour+`,"path":"docs"}`, `"author":"mina"`, " of 1$")

	const private = `get-issue {"owner":"mina","repo":"vault","number":1}`
	r.expect(private, "not_found")
	r.expect(`list-recent-issues {"assigned":true}`, "auth_required")
	r.expect("list-issues"+harbour+`,"labels":["bgu"]}`, "bad_request")
	r.expect("list-issues"+harbour+`,"labels":["bug","dcos"]}`, "bad_request")
	r.expect("list-issues"+harbour+`,"before":"2020-01-01T00:00:00Z"}`, "[] of 0$")
	r.expect("list-issues"+harbour+`,"before":"2999-01-01T00:00:00Z"}`, " of 60 ")
	r.expect("get-file"+harbour+`,"path":"docs"}`, "site_rejected")
	r.expect("create-issue"+harbour+`,"title":"Anonymous"}`, "auth_required")
	r.secret = labWrongKey
	r.expect("whoami", "auth_required")
	r.secret = app.token
	r.expect("whoami", `"login":"mina"`)
	r.expect(private, "Lighthouse budget")

	name, label := app.scratchRepo()
	scratch, api := ` {"owner":"mina","repo":"`+name+`"`, "/api/v1/repos/mina/"+name
	r.expect("create-issue"+scratch+`,"title":"첫 번째","body":"Kept.","labels":[`+label+`],"assignees":["mina"]}`, `"number":1,"title":"첫 번째"`, `"labels":["urgent"],"assignees":["mina"]`)
	r.expect("add-comment"+scratch+`,"number":1,"body":"Seen."}`, `"body":"Seen."`)
	r.expect("list-recent-issues"+` {"assigned":true}`, "첫 번째")
	r.expect("update-issue"+scratch+`,"number":1,"state":"closed"}`, `"state":"closed"`, `"body":"Kept."`)
	lossy := app.lossy(r)
	lossy.expect("create-issue"+scratch+`,"title":"Lost"}`, labLanded)
	lossy.expect("add-comment"+scratch+`,"number":1,"body":"Seen."}`, labLanded)
	lossy.expect("update-issue"+scratch+`,"number":1,"state":"open"}`, labLanded)

	app.api("POST", api+"/contents/a.txt", `{"content":"YQ==","new_branch":"dredge"}`, "")
	app.api("POST", api+"/pulls", `{"title":"Dredge","head":"dredge","base":"main"}`, "")
	app.api("POST", api+"/releases", `{"tag_name":"v1","name":"One","body":"Notes."}`, "")
	r.expect("list-pulls"+scratch+"}", `"title":"Dredge"`, `"head":"dredge","base":"main"`, " of 1$")
	r.expect("list-releases"+scratch+"}", `"tag":"v1","name":"One"`, " of 1$")
	labGiteaTriage(app, r, name)
	labGiteaReview(app, r, name)
	r.requireEveryActionCalled()
}

func TestLabGiteaIssuesAreCompact(t *testing.T) {
	app := openLab(t, "gitea")
	own := len(app.fetch("GET", app.url+"/api/v1/repos/mina/harbour/issues?type=issues&limit=20", "", false).Body)
	result, err := newSiteRig(t, shipped(t, "gitea", app.url)).try(`list-issues {"owner":"mina","repo":"harbour"}`, "")
	if err != nil {
		t.Fatal(err)
	}
	envelope, _ := json.Marshal(result)
	t.Logf("Gitea: %d bytes; itda: %d, of which data %d", own, len(envelope), len(jsontree.Encode(result.Data)))
	if records := len(result.Data.(jsontree.Array)); records != 20 || 4*len(envelope) > own {
		t.Errorf("%d issues take more than a quarter of Gitea's bytes", records)
	}
}

func TestLabRedmineTemplate(t *testing.T) {
	t.Parallel()
	app := openLab(t, "redmine")
	app.recognise("/issues/65", "Harbour Tracker") // it leads to the sign-in page
	r := app.recognise("/projects/harbour/issues", "Harbour Tracker")

	const harbour = ` {"project":"harbour"`
	r.expect(`search {"q":"zeppelin"}`, `[{"type":"issue","id":21,`, "] of 1$")
	r.expectPages(`list-issues {"status":"*"}`, "id", 64, 3)
	r.expect("list-issues"+harbour+`,"assignee":"6","updated":">=2020-01-01"}`, "José Núñez", " of 7$")
	r.expect("list-issues"+harbour+`,"assignee":"josé núñez","status":"New"}`, " of 7$")
	for _, misspelt := range []string{`"status":"opn"`, `"updated":"yesterday"`, `"assignee":"jose"`} {
		r.expect("list-issues"+harbour+","+misspelt+"}", "bad_request")
	}
	r.expect(`get-issue {"id":7}`, "한글 회의록 정리", "확인했습니다.", `"attachment_ids":[1]`)
	r.expect(`get-attachment {"id":1}`, labPlanSHA256)
	r.expect("list-projects", `"identifier":"harbour"`, " of 1$")
	r.expect("get-project"+harbour+"}", `"trackers":[{"id":1,"name":"Bug"}`)
	r.expect("list-members"+harbour+"}", `{"user_id":6,"name":"José Núñez","roles":["Manager"]}`)
	r.expect("list-statuses", `{"id":5,"name":"Closed","is_closed":true}`)
	r.expect("list-priorities", `{"id":2,"name":"Normal"}`)
	r.expect("list-pages"+harbour+"}", `"title":"Wiki"`)
	r.expect("get-page"+harbour+`,"title":"Wiki"}`, "Welcome to the harbour.")

	r.expect(`get-issue {"id":65}`, "auth_required")
	r.secret = labWrongKey
	r.expect("list-issues", " of 60 ")
	r.expect("whoami", "auth_required")
	r.secret = app.token
	r.expect("whoami", `{"id":5,"login":"mina","first_name":"Mina","last_name":"Park"}`)
	r.expect(`get-issue {"id":65}`, "Lighthouse budget")

	word, picture := labWord(), labPicture(t)
	const vault = ` {"project":"vault"`
	app.sweepVault(word)
	r.expect("create-issue"+vault+`,"title":" "}`, "site_rejected")
	id := textAt(r.expect("create-issue"+vault+`,"title":"보고 `+word+`","body":"Kept.","assignee_id":6,"custom_fields":{"1":"South"}}`, `"assignee":"José Núñez"`, `"value":"South"`), "/id")
	r.expect(fmt.Sprintf(`update-issue {"id":%s,"status_id":2,"comment":"시작","file":%q}`, id, picture), "null landed")
	r.expect(`update-issue {"id":`+id+`,"status_id":99}`, "action_outcome_unknown not_found")
	issue := r.expect(`get-issue {"id":`+id+"}", `"status":"In Progress"`, `"assignee":"José Núñez"`, `"body":"Kept."`, `"notes":"시작"`, `["사진.png"]`)
	r.expect(`get-attachment {"id":`+textAt(issue, "/attachment_ids/0")+"}", sha256Of(t, picture))

	page := vault + `,"title":"Page_` + word + `"`
	r.expect("edit-page"+page+`,"text":"One"}`, `"version":1`)
	app.deleteLater("/projects/vault/wiki/Page_" + word + ".json")
	lossy := app.lossy(r)
	lossy.expect("edit-page"+page+`,"text":"Two\nlines","version":1}`, labLanded)
	lossy.expect("create-issue"+vault+`,"title":"Lost `+word+`"}`, labLanded)
	lossy.expect(`update-issue {"id":`+id+`,"status_id":5}`, labLanded)
	r.expect("edit-page"+page+`,"text":"Stale","version":1}`, "site_rejected")

	app.deleteLater("/versions/" + app.api("POST", "/projects/vault/versions.json", `{"version":{"name":"`+word+`"}}`, "/version/id") + ".json")
	labRedmineTime(app, r, id)
	r.expect("list-versions"+vault+"}", `"name":"`+word+`","status":"open"`)
	r.expect("list-time-entries"+vault+`,"user":"me"}`, `"hours":1.5,"user":"Mina Park"`)
	r.requireEveryActionCalled()
}

func TestLabMediaWikiTemplate(t *testing.T) {
	t.Parallel()
	app := openLab(t, "mediawiki")
	app.recognise("/wiki/Special:Watchlist", "Harbour Wiki")
	r := app.recognise("/wiki/Main_Page", "Harbour Wiki")

	r.expect(`search {"q":"zeppelin"}`, `[{"title":"Zeppelin hangar inspection"`)
	r.expectPages(`search {"q":"zeppelin"}`, "title", 1, 1)
	r.expect(`search {"q":"figures"}`, `"title":"Lighthouse budget","excerpt":"Lighthouse budget: made-up figures."`)
	r.expectPages(`search-text {"q":"number"}`, "title", 64, 4)
	r.expectPages("list-pages", "title", 66, 2)
	r.expectPages(`list-category-members {"category":"Berths","limit":3}`, "title", 8, 3)
	r.expect(`get-page {"title":"Release/2.0 checklist"}`, `"text":"Made-up text number 55."`)
	r.expect(`get-page {"title":"How to delete a draft"}`, "number 34.")
	r.expect(`get-page {"title":"Nope"}`, "not_found")
	r.expect(`list-revisions {"title":"Nope"}`, "not_found")
	r.expect(`list-revisions {"title":"Café menu & crème brûlée"}`, `"author":"Mina"`)
	r.expect("list-categories", `{"category":"Berths","pages":8}`)
	r.expect(`list-files {"prefix":"Plan"}`, `"name":"Plan.png","size":70`)
	r.expect(`get-attachment {"name":"Plan.png"}`, labPlanSHA256)
	r.expect("get-wiki", `"name":"Harbour Wiki","main_page":"Main Page"`)

	word, picture := labWord(), labPicture(t)
	title, file := "User:Mina/"+word, "Scratch-"+word+".png"
	page := ` {"title":"` + title + `"`
	r.expect("list-watchlist", "auth_required")
	r.secret = "my_wiki_session=" + labWrongKey
	r.expect("edit-page"+page+`,"text":"Anonymous"}`, "auth_required")
	r.secret += "8"
	r.expect("whoami", "auth_required")
	r.secret = app.wikiSession(title, "File:"+file)
	r.expect("whoami", `"login":"Mina"`)
	r.expect("list-watchlist", "Lighthouse budget")

	r.expect("edit-page"+page+`,"text":"본문 [[Harbour note 01]]","summary":"Start"}`, `"revision":`)
	r.expect("add-section"+page+`,"heading":"Berth","text":"North"}`, `"revision":`)
	r.expect("get-page"+page+"}", `"text":"본문 [[Harbour note 01]]\n\n== Berth ==\n\nNorth"`)
	r.expect("list-sections"+page+"}", `[{"section":"1","level":2,"heading":"Berth"}]`)
	r.expect("edit-page"+page+`,"section":"1","text":"== Berth ==\nEast"}`, `"revision":`)
	r.expect("get-page"+page+"}", `"text":"본문 [[Harbour note 01]]\n\n== Berth ==\nEast"`)
	r.expect(`list-sections {"title":"Release/2.0 checklist"}`, "[]$")
	r.expect(`list-backlinks {"title":"Harbour note 01"}`, title)
	r.expect(`list-recent-changes {"author":"Mina"}`, title, `"summary":"Start"`)
	upload := fmt.Sprintf(`upload-file {"name":%q,"file":%q}`, file, picture)
	r.expect(upload, `"name":"`+file+`"`)
	r.expect(upload, "site_rejected")
	r.expect(`get-attachment {"name":"`+file+`"}`, sha256Of(t, picture))
	lossy := app.lossy(r)
	lossy.expect("edit-page"+page+`,"text":"Lost"}`, labLanded)
	lossy.expect("add-section"+page+`,"heading":"Berth","text":"South"}`, labLanded)
	r.requireEveryActionCalled()
}

func TestLabWordPressTemplate(t *testing.T) {
	t.Parallel()
	t.Run("pretty links", func(t *testing.T) {
		app := openLab(t, "wordpress")
		app.recognise("/wp-login.php", "Harbour Blog")
		walkWordPress(app, app.recognise("/about/", "Harbour Blog"))
	})
	t.Run("plain links", func(t *testing.T) {
		app := openLab(t, "wordpress")
		walkWordPress(app, newSiteRig(t, shipped(t, "wordpress", app.url+"/index.php?rest_route=/")))
	})
}

func walkWordPress(app labApp, r *siteRig) {
	r.expect(`search {"q":"zeppelin"}`, `[{"id":121,"type":"post","title":"Zeppelin hangar inspection"`, "] of 1$")
	r.expectPages("list-posts", "id", 64, 4)
	r.expect(`list-posts {"categories":[2]}`, " of 8$")
	r.expect(`get-post {"id":113}`, `"title":"Café menu & crème brûlée"`, `"body":"Made-up text number 13."`)
	r.expect("list-pages", `"id":201,"title":"About"`)
	r.expect(`get-page-by-id {"id":201}`, "Welcome to the harbour.")
	r.expect(`list-comments {"post_id":107}`, `"author":"José"`, "확인했습니다.")
	r.expect("list-categories", `{"id":2,"name":"Berths","posts":8}`)
	r.expect(`list-tags {"q":"bug"}`, `{"id":3,"name":"bug"`, " of 1$")
	r.expect("list-users", `{"id":1,"name":"mina"}`)
	r.expect("list-media", "/uploads/2024/01/plan.png")
	r.expect(`get-attachment {"path":"2024/01/plan.png"}`, labPlanSHA256)

	r.expect(`get-post {"id":200}`, "auth_required")
	r.secret = app.user + ":" + labWrongKey
	r.expect("whoami", "auth_required")
	r.secret = app.user + ":" + app.token
	r.expect("whoami", `"login":"mina"`)
	r.expect(`get-post {"id":200,"context":"edit"}`, `"raw_title":"Lighthouse budget"`)

	id := textAt(r.expect(`create-post {"title":"초안","body":"<p>Kept.</p>"}`, `"status":"draft"`), "/id")
	app.deleteLater("/wp-json/wp/v2/posts/" + id + "?force=true")
	r.expect(`update-post {"id":`+id+`,"status":"private"}`, `"status":"private"`)
	r.expect(`get-post {"id":`+id+`,"context":"edit"}`, `"raw_title":"초안"`, `"raw_body":"<p>Kept.</p>"`)
	r.expect(`add-comment {"post_id":`+id+`,"body":"Seen."}`, `"status":"approved"`)

	// WordPress draws quotes and dashes its own way, so only the raw text can confirm these.
	lossy, word := app.lossy(r), labWord()
	lossy.expect(`update-post {"id":`+id+`,"body":"It's -- lost"}`, labLanded)
	lossy.expect(`add-comment {"post_id":`+id+`,"body":"It's -- lost"}`, labLanded)
	lossy.expect(`create-post {"title":"It's -- `+word+`"}`, labLanded)
	lost := textAt(r.expect(`list-posts {"status":"draft","q":"`+word+`"}`, " of 1$"), "/0/id")
	app.deleteLater("/wp-json/wp/v2/posts/" + lost + "?force=true")
	r.requireEveryActionCalled()
}
