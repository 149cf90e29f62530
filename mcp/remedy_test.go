package mcp_test

import (
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
)

func TestRemediesAreWordedForAnAgent(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	a := r.connect(mcp.Options{Mode: mcp.Catalog}, nil)

	unknown := a.call("itda_call", `{"action":"sandbox.nothing"}`, types.NotFound)
	equal(t, "a step with a tool", unknown.at("/remedy"), `to list its actions, call itda_sites {"site":"sandbox"}`)

	signedOut := a.call("itda_call", `{"action":"sandbox.create-notice","args":{"title":"x"},"account":"work"}`, types.AuthRequired)
	holds(t, signedOut.at("/remedy"), "ask the person to run `itda login sandbox --account work` in a terminal, or call itda_login")
}

func TestAGapNamesTheToolThatIsListed(t *testing.T) {
	for mode, want := range map[string]string{mcp.Catalog: `itda_call {"action":"wiki.get-page"}`, mcp.Direct: "wiki_get_page {}"} {
		r := newRig(t)
		r.add(`site: {name: wiki, base_url: "http://127.0.0.1:1"}
operations: [{name: get-page, path: "/pages/{title}", params: {title: {}}, effect: read}]`)
		gaps := r.connect(mcp.Options{Mode: mode}, nil).call("itda_sites", `{"site":"wiki"}`, types.OK)
		equal(t, mode, gaps.at("/gaps/0/remedy/tool")+" "+gaps.at("/gaps/0/remedy/arguments"), want)
	}
}
