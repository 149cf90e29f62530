package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types"
)

// addKeyedOffice installs a site with a key, which also has a page of rooms.
func (r *rig) addKeyedOffice() (page string, signedIn *atomic.Int32) {
	r.env["ITDA_SECRET__OFFICE__DEFAULT__KEY"] = "key-4f9a1c7e22b0"
	header, signedIn := &atomic.Value{}, &atomic.Int32{}
	header.Store("Seats")
	address := r.host(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("X-Key") == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		signedIn.Add(1)
		table(header)(w, req)
	}))
	r.add(fmt.Sprintf(`site: {name: office, base_url: %q}
auth: [{name: key, kind: header, header: X-Key, value_from: "store:office/key"}]
operations: [{name: get-desk, path: "/desks/{id}", effect: read, auth: key, params: {id: {}}}]`, address))
	return address + "/rooms", signedIn
}

// answerRequest answers the one request that waits, as another process would.
func (r *rig) answerRequest(kind request.Kind, yes bool) request.Request {
	r.t.Helper()
	requests := r.open().Requests()
	waiting, err := requests.Waiting(r.t.Context())
	if err != nil || len(waiting) != 1 || waiting[0].Kind != kind {
		r.t.Fatalf("want one request to %s, got %v, %v", kind, waiting, err)
	}
	_, err = requests.Answer(r.t.Context(), waiting[0].ID, yes, "")
	r.must(err)
	return waiting[0]
}

func TestExtendingTakesTwoAnswersInForms(t *testing.T) {
	for _, protocol := range []string{newest, older} {
		r := newRig(t)
		page, signedIn := r.addKeyedOffice()
		p := &human{action: "decline"}
		a := r.connectAs(protocol, mcp.Options{}, p.client())
		holds(t, a.call("itda_setup", `{"url":"`+page+`","name":"office"}`, types.SiteExists).at("/remedy"), "extend")
		extend := `{"url":"` + page + `","name":"office","extend":true}`
		a.call("itda_setup", extend, types.Declined)
		equal(t, "signed-in requests after a no", signedIn.Load(), 0)

		p.action, p.tick = "accept", true
		equal(t, "added", a.call("itda_setup", extend, types.OK).at("/actions/0/name"), "list-rooms")
		equal(t, "forms", len(p.shown), 3)
		holds(t, p.shown[1], page, "signed in as you")
		holds(t, p.shown[2], "+ list-rooms", "all that the account can see")
		a.call("office_list_rooms", `{}`, types.OK)
		equal(t, "the first action stays", a.tools()["office_get_desk"] != nil, true)
	}
}

func TestAClientWithoutFormsPicksUpTheAnswers(t *testing.T) {
	r := newRig(t)
	page, signedIn := r.addKeyedOffice()
	a := r.connect(mcp.Options{}, nil)
	extend := `{"url":"` + page + `","name":"office","extend":true}`
	first := a.call("itda_setup", extend, types.NeedsConfirmation).at("/approval")
	equal(t, "asked again", a.call("itda_setup", extend, types.NeedsConfirmation).at("/approval"), first)
	equal(t, "listed", a.call("itda_manage", `{"action":"approvals"}`, types.OK).at("/requests/0/id"), first)
	equal(t, "signed-in requests before a yes", signedIn.Load(), 0)

	r.answerRequest(request.Open, true)
	a.call("itda_setup", extend, types.NeedsConfirmation)
	equal(t, "installed before the second yes", a.tools()["office_list_rooms"] != nil, false)
	holds(t, strings.Join(r.answerRequest(request.Extend, true).Lines, "\n"), "+ list-rooms")
	before := signedIn.Load()
	a.call("itda_setup", `{"extend":true,"name":"office","url":"`+page+`"}`, types.OK)
	equal(t, "requests to install what was shown", signedIn.Load(), before)
	a.call("office_list_rooms", `{}`, types.OK)

	const remove = `{"action":"remove","site":"office"}`
	a.call("itda_manage", remove, types.NeedsConfirmation)
	r.answerRequest(request.Remove, false)
	a.call("itda_manage", remove, types.Declined)
	a.call("itda_manage", remove, types.NeedsConfirmation)
	r.answerRequest(request.Remove, true)
	r.connect(mcp.Options{}, nil).call("itda_manage", remove, types.OK) // the server may have restarted
	equal(t, "installed", r.Sites().Has("office"), false)
}

func TestPrepareAsksBeforeItGoesSignedInAndBeforeItAdds(t *testing.T) {
	r := newRig(t)
	page, signedIn := r.addKeyedOffice()
	a := r.connect(mcp.Options{}, nil)
	session := a.call("itda_prepare", `{"op":"start","name":"office","url":"`+page+`"}`, types.OK).at("/session")
	op := func(args string, status types.Code) reply {
		t.Helper()
		return a.call("itda_prepare", `{"session":"`+session+`",`+args+`}`, status)
	}
	op(`"op":"session","step":"inspect"`, types.OK)
	const read = `"op":"session","path":"/rooms"`
	op(read, types.NeedsConfirmation)
	equal(t, "signed-in requests before a yes", signedIn.Load(), 0)
	holds(t, r.answerRequest(request.Open, true).Question, page)
	op(read, types.OK)

	op(`"op":"propose","spec":"{site: {name: office, base_url: '`+strings.TrimSuffix(page, "/rooms")+`'}, `+
		`auth: [{name: mine, kind: header, header: X-Key, value_from: 'store:office/key'}], operations: [{name: list-rooms, `+
		`path: /rooms, effect: read, auth: mine, response: {format: html, html: {items: 'tr:has(td)', fields: {room: {selector: td}}}}}]}"`, types.OK)
	op(`"op":"install"`, types.SiteExists)
	op(`"op":"install","extend":true`, types.NeedsConfirmation)
	r.answerRequest(request.Extend, true)
	op(`"op":"install","extend":true`, types.OK)
	holds(t, a.call("office_list_rooms", `{}`, types.OK).text, "Room number 4")
	equal(t, "the first action stays", a.tools()["office_get_desk"] != nil, true)
}

// addSlowSite installs two reads. The second answers once release is closed, and
// tells arrived and left of its request.
func (r *rig) addSlowSite() (release, arrived, left chan struct{}) {
	release, arrived, left = make(chan struct{}), make(chan struct{}), make(chan struct{})
	reads := "- {name: list-news, path: /news, effect: read}\n- {name: list-slow, path: /slow, effect: read}"
	r.addSite("news", reads, func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/slow" {
			close(arrived) // a second request would panic
			defer close(left)
			select {
			case <-release:
			case <-req.Context().Done():
			}
		}
		fmt.Fprint(w, "[]")
	})
	return release, arrived, left
}

func TestLongWorkAnswersWithWhatIsDoneAndGoesOn(t *testing.T) {
	mcp.WaitForJobs(t, time.Millisecond)
	r := newRig(t)
	release, arrived, _ := r.addSlowSite()
	a := r.connect(mcp.Options{}, nil)
	a.call("itda_check", `{}`, types.InProgress)
	await(t, "the second read", arrived)
	got := a.call("itda_check", `{}`, types.InProgress)
	equal(t, "so far", got.at("/results/0/action")+" "+got.at("/results/0/status"), "list-news ok")
	holds(t, got.at("/remedy"), "call again")

	mcp.WaitForJobs(t, time.Minute)
	close(release)
	equal(t, "results", len(a.call("itda_check", `{}`, types.OK).list("/results")), 2)
}

func TestCancellingACallStopsItsWork(t *testing.T) {
	r := newRig(t)
	_, arrived, left := r.addSlowSite()
	a := r.connect(mcp.Options{}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = a.CallTool(ctx, params("itda_check", `{}`)) }()
	await(t, "the second read", arrived)
	cancel()
	await(t, "the end of its request", left)
}

func TestASlowSetupAnswersWithWhatIsDoneAndGoesOn(t *testing.T) {
	mcp.WaitForJobs(t, time.Millisecond)
	r := newRig(t)
	release, arrived := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(arrived) })
	site := r.host(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path != "/rooms" {
			arrive()
			<-release
			http.NotFound(w, req)
			return
		}
		_, _ = fmt.Fprint(w, `<!doctype html><title>Rooms</title><table><tr><th>Room<th>Seats`)
		for i := range 5 {
			_, _ = fmt.Fprintf(w, `<tr><td>Room number %d<td>%[1]d0`, i+1)
		}
	}))
	a := r.connect(mcp.Options{}, nil)
	setUp := `{"url":"` + site + `/rooms","name":"office","template":"none"}`
	a.call("itda_setup", setUp, types.InProgress)
	await(t, "the second request", arrived)
	got := a.call("itda_setup", setUp, types.InProgress)
	holds(t, got.at("/so_far"), "Drafting actions")
	holds(t, got.at("/remedy"), "call again")

	mcp.WaitForJobs(t, time.Minute)
	close(release)
	a.call("itda_setup", setUp, types.OK)
	holds(t, a.call("office_list_rooms", `{}`, types.OK).text, "Room number 4")
}
