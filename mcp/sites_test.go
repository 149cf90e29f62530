package mcp_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
)

// table serves one page whose second column has the header that it is given.
func table(header *atomic.Value) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path != "/rooms" {
			http.NotFound(w, req)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, "<title>Rooms</title><h1>Rooms</h1><table><tr><th>Room<th>%s<th>Floor", header.Load())
		for i := range 5 {
			fmt.Fprintf(w, "<tr><td>Room number %d<td>%d<td>2", i, 10+i)
		}
	}
}

func (r *rig) hostRooms() (page string, header *atomic.Value) {
	header = &atomic.Value{}
	header.Store("Seats")
	return r.host(table(header)) + "/rooms", header
}

func TestSetUpThenCallWithoutATerminal(t *testing.T) {
	r := newRig(t)
	page, _ := r.hostRooms()
	progress := make(chan *sdk.ProgressNotificationParams, 100)
	a := r.connect(mcp.Options{}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { progress <- req.Params },
	})
	call := params("itda_setup", `{"url":"`+page+`","name":"office"}`)
	call.SetProgressToken(1)
	outcome := a.send(call, types.OK)
	equal(t, "remedy for a lone read", outcome.at("/remedy/tool")+" "+outcome.at("/remedy/arguments/url"), "itda_prepare "+page)
	if first, second := await(t, "progress", progress), await(t, "progress", progress); first.Message == "" || second.Progress <= first.Progress {
		t.Errorf("progress went from %+v to %+v", first, second)
	}

	site := a.call("itda_sites", `{"site":"office"}`, types.OK)
	equal(t, "reads", site.at("/sites/0/reads"), "2")
	equal(t, "seats", a.call(site.at("/actions/0/tool"), `{}`, types.OK).at("/data/items/4/seats"), "14")
	equal(t, "verdict", a.call("itda_check", `{}`, types.OK).at("/verdict"), "ok")
	equal(t, "last check", a.call("itda_sites", `{}`, types.OK).at("/sites/0/last_check/verdict"), "ok")
	equal(t, "shape", a.call("itda_shape", `{"site":"office","action":"`+site.at("/actions/0/name")+`"}`, types.OK).at("/shape/items/0/seats"), "string")
	holds(t, a.call("itda_shape", `{"site":"office","page":"/rooms"}`, types.OK).at("/shape/fields"), "seats")
	holds(t, a.call("itda_manage", `{"action":"audit"}`, types.OK).at("/records"), `"kind":"setup"`)
	equal(t, "records", len(a.call("itda_manage", `{"action":"audit","last":1}`, types.OK).list("/records")), 1)
	equal(t, "fsck", a.call("itda_manage", `{"action":"fsck"}`, types.OK).at("/sites/0/site"), "office")
}

func TestReplaceAndRefreshAskFirst(t *testing.T) {
	for _, protocol := range []string{newest, older} {
		r := newRig(t)
		page, header := r.hostRooms()
		p := &human{action: "decline"}
		a, formless := r.connectAs(protocol, mcp.Options{}, p.client()), r.connectAs(protocol, mcp.Options{}, nil)
		definition := func() string {
			data, err := os.ReadFile(filepath.Join(r.Sites().Dir("office"), "spec.yaml"))
			r.must(err)
			return string(data)
		}
		setUp, refresh := `{"url":"`+page+`","name":"office","replace":true}`, `{"action":"refresh","site":"office"}`
		a.call("itda_setup", setUp, types.OK)
		equal(t, "changed", a.call("itda_manage", refresh, types.OK).at("/changed"), "false")
		equal(t, "forms so far", len(p.shown), 0)

		header.Store("Capacity")
		a.call("itda_setup", strings.Replace(setUp, "true", "false", 1), types.SiteExists)
		holds(t, formless.call("itda_setup", setUp, types.NeedsConfirmation).at("/remedy"), "itda approve site-")
		holds(t, formless.call("itda_manage", refresh, types.NeedsConfirmation).at("/remedy"), "itda approve site-")
		a.call("itda_setup", setUp, types.Declined)
		a.call("itda_manage", refresh, types.Declined)
		holds(t, definition(), "seats")
		holds(t, p.shown[0], "office", page)
		holds(t, p.shown[1], "~ ")

		p.action, p.tick = "accept", true
		equal(t, "verdict", a.call("itda_manage", refresh, types.OK).at("/verdict"), "ok")
		holds(t, definition(), "capacity")
		header.Store("Places")
		a.call("itda_setup", setUp, types.OK)
		holds(t, definition(), "places")
	}
}

func TestSetupLeavesSignInsAndPrivateHostsToThePerson(t *testing.T) {
	r := newRig(t)
	site := sandbox.New()
	address := r.host(site)
	p := agreeing()
	got := r.connect(inClient, p.client()).call("itda_setup", `{"url":"`+address+`/messages/inbox"}`, types.AuthRequired)
	holds(t, got.at("/remedy"), "itda ")

	before := len(site.Requests())
	delete(r.env, "ITDA_ALLOW_LOCAL")
	guarded := *r
	guarded.Manager = r.open()
	guarded.connect(inClient, p.client()).call("itda_setup", `{"url":"`+address+`/board"}`, types.LocalTarget)
	equal(t, "requests to a private host", len(site.Requests()), before)
	equal(t, "forms", len(p.shown), 0)
	equal(t, "sites", len(r.Sites().Names()), 0)
}

func TestLoginTakesNoKeyAndOpensNoOtherSite(t *testing.T) {
	r := newRig(t)
	r.env["ITDA_SECRET_STORE"], r.env["ITDA_VAULT_PASSPHRASE"] = "file", "a passphrase for the test"
	r.Manager = r.open()
	r.addSandbox()
	r.addSite("keyed", manyActions(1)+`auth: [{name: key, kind: header, header: X-Key, value_from: "store:keyed/key"}]`, nil)
	a := r.connect(mcp.Options{}, nil)
	holds(t, a.call("itda_login", `{"site":"keyed","account":"work"}`, types.BadRequest).at("/remedy"), "itda login keyed --account work", "terminal")
	a.call("itda_login", `{"site":"sandbox","page":"`+r.host(http.NotFoundHandler())+`/login"}`, types.BadURL)
}

func TestSitesSaysWhenASignInExpires(t *testing.T) {
	r := newRig(t)
	r.env["ITDA_SECRET_STORE"], r.env["ITDA_VAULT_PASSPHRASE"] = "file", "a passphrase for the test"
	r.Manager = r.open()
	r.addSite("app", manyActions(1)+`auth: [{name: session, kind: header, header: Authorization, value_from: "storage:jwt"}]`, nil)
	token := "eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp":4102444800}`)) + ".c2ln"
	_, err := r.Login(t.Context(), setup.SignIn{Site: "app", Secret: "session", Answers: setup.Answers{Read: func(context.Context, string) (string, error) { return token, nil }}}, nobody{})
	r.must(err)
	equal(t, "expiry", r.connect(mcp.Options{}, nil).call("itda_sites", `{}`, types.OK).at("/sites/0/session_expires"), "2100-01-01T00:00:00Z")
}

func TestResumeAsksFirst(t *testing.T) {
	r := newRig(t)
	var blocking atomic.Bool
	r.addSite("news", "- {name: list-news, path: /news, effect: read}", func(w http.ResponseWriter, _ *http.Request) {
		if blocking.Load() {
			w.Header().Set("Cf-Mitigated", "challenge")
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, "[]")
	})
	p := &human{action: "decline"}
	a := r.connect(mcp.Options{}, p.client())
	blocking.Store(true)
	equal(t, "paused", a.call("news_list_news", `{}`, types.BlockedBySite).at("/paused"), "true")
	blocking.Store(false)
	a.call("itda_manage", `{"action":"resume","site":"news"}`, types.Declined)
	a.call("news_list_news", `{}`, types.BlockedBySite)
	p.action, p.tick = "accept", true
	a.call("itda_manage", `{"action":"resume","site":"news"}`, types.OK)
	a.call("news_list_news", `{}`, types.OK)
}

func TestConfinedServerReachesOneSite(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	offLimits := func(_ http.ResponseWriter, req *http.Request) { t.Errorf("another site received %s", req.URL) }
	elsewhere := r.host(http.HandlerFunc(offLimits))
	r.addSite("payroll", "- {name: list-pay, path: /pay, effect: read}\n- {name: create-pay, method: POST, path: /pay}", offLimits)
	r.connect(mcp.Options{}, nil).call("payroll_create_pay", `{}`, types.ApprovalRequired)
	for _, mode := range []string{mcp.Direct, mcp.Catalog} {
		a := r.connect(mcp.Options{Site: "sandbox", Mode: mode}, agreeing().client())
		for _, call := range [][2]string{
			{"payroll.list-pay", `{}`},
			{"itda_call", `{"action":" payroll.list-pay"}`},
			{"itda_describe", `{"action":"payroll.list-pay"}`},
			{"itda_setup", `{"url":"` + elsewhere + `"}`},
			{"itda_prepare", `{"op":"start","url":"` + elsewhere + `"}`},
			{"itda_login", `{"site":"payroll"}`},
			{"itda_check", `{"site":"payroll"}`},
			{"itda_sites", `{"site":"payroll"}`},
			{"itda_shape", `{"site":"payroll","action":"list-pay"}`},
			{"itda_manage", `{"action":"remove","site":"payroll"}`},
			{"itda_manage", `{"action":"audit","site":"payroll"}`},
		} {
			holds(t, a.call(call[0], call[1], types.BadRequest).at("/message"), "confined to the site sandbox")
		}
		seen := fmt.Sprint(a.tools(), a.call("itda_check", `{}`, types.OK).text)
		for _, call := range [][2]string{
			{"itda_search", `{}`}, {"itda_sites", `{}`},
			{"itda_manage", `{"action":"audit"}`}, {"itda_manage", `{"action":"approvals"}`}, {"itda_manage", `{"action":"fsck"}`},
		} {
			seen += a.call(call[0], call[1], types.OK).text
		}
		if _, err := a.CallTool(t.Context(), params("payroll_list_pay", `{}`)); err == nil || strings.Contains(seen, "payroll") {
			t.Errorf("the other site shows: %v, %s", err, seen)
		}
	}
}

func TestLongReportsAreCut(t *testing.T) {
	r := newRig(t)
	r.addSite("big", manyActions(1000), nil)
	a := r.connect(mcp.Options{}, nil)
	got := a.call("itda_sites", `{"site":"big"}`, types.OK)
	equal(t, "summary", got.at("/truncated")+" "+got.at("/sites/0/reads")+" "+got.at("/actions/0/name"), "true 1000 get-thing-0")
	if len(got.list("/actions")) < 20 || len(got.list("/gaps")) < 5 {
		t.Errorf("%d actions and %d gaps are left", len(got.list("/actions")), len(got.list("/gaps")))
	}
	equal(t, "fsck", a.call("itda_manage", `{"action":"fsck"}`, types.OK).at("/sites/0/gaps/0/remedy/tool"), "itda_call")
}
