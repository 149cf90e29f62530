package mcp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// A preparer calls itda_prepare, and fails the test if it is shown a value.
type preparer struct {
	agent
	session string
}

func (p *preparer) op(args string, status types.Code) reply {
	p.t.Helper()
	got := p.call("itda_prepare", strings.ReplaceAll(args, "SESSION", p.session), status)
	if strings.Contains(strings.ToLower(got.text), canary) || len(got.list("/feedback")) == 0 {
		p.t.Errorf("%s shows a value, or has no feedback: %s", args, got.text)
	}
	return got
}

// follow makes the call that got's feedback ends with.
func (p *preparer) follow(got reply, status types.Code) reply {
	p.t.Helper()
	feedback := got.list("/feedback")
	next, _ := jsontree.Child(feedback[len(feedback)-1], "next")
	return p.op(jsontree.Text(next), status)
}

// propose takes a new session as far as a proposal for the seed library.
func (p *preparer) propose(site *seedLibrary) reply {
	p.t.Helper()
	started := p.op(`{"op":"start","name":"seeds","url":"`+site.URL+`"}`, types.OK)
	p.session = started.at("/session")
	holds(p.t, p.follow(started, types.OK).at("/routes"), `"method":"POST","path":"/api/v2/seeds"`)
	return p.op(`{"op":"propose","session":"SESSION","spec":`+string(jsontree.Encode(jsontree.String(site.proposal())))+`}`, types.OK)
}

func TestPrepareASiteDocumentedInProse(t *testing.T) {
	site := newSeedLibrary(t)
	p := &preparer{agent: newRig(t).connect(mcp.Options{}, nil)}
	got := p.propose(site)
	equal(t, "the invented route", got.at("/operations/0/name")+" "+got.at("/operations/0/status"), "list-orders dropped")

	got = p.op(`{"op":"verify","session":"SESSION","checks":[{"action":"list-seeds","inputs":{"q":9007199254740993}},
		{"action":"get-seed","inputs":{"id":"$result:list-seeds:/seeds/0/id"}},{"action":"create-seed","inputs":{"name":"x"}}]}`, types.OK)
	equal(t, "the checks", got.at("/checks/0/status")+" "+got.at("/checks/1/status")+" "+got.at("/checks/2/status"), "ok ok bad_request")
	for i := 0; got.at("/op") != "install" && i < 5; i++ {
		got = p.follow(got, types.OK)
	}
	equal(t, "removed", got.at("/removed/0/name"), "list-swaps")

	holds(t, p.call("seeds_list_seeds", `{}`, types.OK).text, "Canary bean")
	p.call("seeds_create_seed", `{"name":"Broad bean"}`, types.ApprovalRequired)
	for _, request := range site.received() {
		if !strings.HasPrefix(request, "GET ") || strings.Contains(request, "delete") || strings.Contains(request, "orders") {
			t.Errorf("the site received %s", request)
		}
	}
	equal(t, "a long number kept its digits", slices.Contains(site.received(), "GET /api/v2/seeds?q=9007199254740993"), true)
}

func TestPrepareReplacesASiteOnlyAfterAForm(t *testing.T) {
	site, r, someone := newSeedLibrary(t), newRig(t), agreeing()
	r.add("site: {name: seeds, base_url: " + site.URL + "}\noperations: [{name: list-growers, path: /api/v2/growers, effect: read}]")
	p := &preparer{agent: r.connect(mcp.Options{}, someone.client())}
	p.op(`{"op":"recon","session":"gone"}`, types.SessionUnknown)
	p.propose(site)
	p.op(`{"op":"install","session":"SESSION","replace":true}`, types.OK)
	equal(t, "forms shown", len(someone.shown), 1)
	if tools := p.tools(); tools["seeds_list_seeds"] == nil || tools["seeds_list_growers"] != nil {
		t.Error("the site was not replaced")
	}
}
