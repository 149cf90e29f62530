package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

func TestReadsAndPages(t *testing.T) {
	for _, protocol := range sdk.SupportedProtocolVersions() {
		t.Run(protocol, func(t *testing.T) {
			r := newRig(t)
			site := r.addSandbox()
			a := r.connectAs(protocol, mcp.Options{}, nil)
			first := a.call("sandbox_list_notices", `{}`, types.OK)
			rest := a.call("sandbox.list-notices", `{"next":"`+first.at("/meta/next")+`","fields":"id, title"}`, types.OK)
			equal(t, "records", len(first.list("/data/items"))+len(rest.list("/data/items")), 8)
			equal(t, "fields", strings.Join(rest.list("/data/items")[0].(jsontree.Object).Keys(), " "), "id title")
			equal(t, "page asked for", site.Requests()[1].Query.Get("page"), "2")
			equal(t, "next at the end", rest.at("/meta/next"), "")
			a.send(&sdk.CallToolParams{Name: "sandbox_list_notices"}, types.OK)
		})
	}
}

func TestArgumentsReachTheSiteAsGiven(t *testing.T) {
	r := newRig(t)
	var query url.Values
	r.addSite("shop", `
- {name: get-item, path: /item, effect: read, query: {id: {type: int}, price: {type: float}, where: {type: json}}}`,
		func(w http.ResponseWriter, req *http.Request) {
			query = req.URL.Query()
			fmt.Fprint(w, `{"id":9007199254740993,"name":"<b>잇다</b>"}`)
		})
	a := r.connect(mcp.Options{}, nil)
	for tool, args := range map[string]string{
		"shop_get_item": `{"id":9007199254740993,"price":0.10,"where":{"n":9007199254740995},"account":null,"approval":"","next":"","fields":[]}`,
		"shop.get-item": `{"id":"9007199254740993","price":"0.10","where":"{\"n\":9007199254740995}"}`,
		"itda_call":     `{"action":"shop.get-item","args":"{\"id\":9007199254740993,\"price\":0.10,\"where\":{\"n\":9007199254740995}}"}`,
	} {
		holds(t, a.call(tool, args, types.OK).text, `{"id":9007199254740993,"name":"<b>잇다</b>"}`)
		equal(t, tool, query.Get("id")+" "+query.Get("price")+" "+query.Get("where"), `9007199254740993 0.10 {"n":9007199254740995}`)
	}
}

func TestSlipsAreNamed(t *testing.T) {
	r := newRig(t)
	site := r.addSandbox()
	a := r.connect(mcp.Options{}, nil)
	for _, test := range []struct {
		tool, args string
		status     types.Code
		says       string
	}{
		{"sandbox_get_notice", `{}`, types.BadRequest, "needs id"},
		{"sandbox_get_notice", `{"id":"three"}`, types.BadRequest, "whole number"},
		{"sandbox_get_notice", `{"idd":3}`, types.BadRequest, `did you mean "id"`},
		{"sandbox_list_notices", `{"next":"ic_0"}`, types.PaginationInvalid, ""},
		{"sandbox.list-notice", `{}`, types.NotFound, "list-notices"},
		{"itda_call", `{"action":"list-notices"}`, types.BadRequest, "full name"},
		{"itda_call", `{"action":"sandbox.get-notice","id":3}`, types.BadRequest, `no input "id"`},
		{"itda_call", `{"action":"sandbox.get-notice","args":[3]}`, types.BadRequest, "array"},
		{"itda_manage", `{"action":"approve"}`, types.BadRequest, "one of"},
		{"itda_manage", `{"action":"remove"}`, types.BadRequest, "needs a site"},
		{"itda_manage", `{"action":"audit","last":99999999999999999999}`, types.BadRequest, "do not fit"},
		{"itda_login", `{"site":"sandbox","password":"x"}`, types.BadRequest, `no input "password"`},
		{"itda_shape", `{"site":"sandbox"}`, types.BadRequest, "action or of a page"},
		{"itda_sites", `{"site":"../sandbox"}`, types.NotFound, "no site"},
	} {
		holds(t, a.call(test.tool, test.args, test.status).at("/message"), test.says)
	}
	equal(t, "requests", len(site.Requests()), 0)
	_, err := a.CallTool(t.Context(), params("sandbox_list_notice", `{}`))
	holds(t, fmt.Sprint(err), `did you mean "sandbox_list_notices"`)
}

func TestCutListResumesWhereItStopped(t *testing.T) {
	r := newRig(t)
	name := strings.Repeat("n", 64)
	r.addSite(name, "- {name: get-"+name[4:]+", path: /rows, effect: read}", func(w http.ResponseWriter, _ *http.Request) {
		rows := make([]string, 3000)
		for i := range rows {
			rows[i] = fmt.Sprintf(`{"id":%d,"t":"<회의>"}`, i)
		}
		fmt.Fprint(w, `{"rows":[`+strings.Join(rows, ",")+`]}`)
	})
	a := r.connect(mcp.Options{}, nil)
	seen, next := 0, ""
	for {
		page := a.call(name+".get-"+name[4:], `{"next":"`+next+`"}`, types.OK)
		for i := range page.list("/data/rows") {
			if id := page.at(fmt.Sprintf("/data/rows/%d/id", i)); id != fmt.Sprint(seen) {
				t.Fatalf("record %s came in place of %d", id, seen)
			}
			seen++
		}
		if next = page.at("/meta/next"); next == "" {
			break
		}
		equal(t, "truncated", page.at("/truncated"), "true")
	}
	equal(t, "records", seen, 3000)
}

func TestDownloadIsALinkWithProgress(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	progress := make(chan *sdk.ProgressNotificationParams, 100)
	a := r.connect(mcp.Options{}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { progress <- req.Params },
	})
	call := params("sandbox_get_attachment", `{"file_id":1}`)
	call.SetProgressToken("file")
	got := a.send(call, types.OK)
	link := got.Content[1].(*sdk.ResourceLink)
	uri, err := url.Parse(link.URI)
	r.must(err)
	content, err := os.ReadFile(got.at("/data/path"))
	r.must(err)
	equal(t, "link", uri.Scheme+" "+link.Name, "file 회의록.csv")
	equal(t, "size", *link.Size, int64(len(content)))
	holds(t, uri.Path, "/files/sandbox/회의록.csv")
	if strings.Contains(got.text, strings.Split(string(content), "\n")[0]) {
		t.Error("the result holds the file's bytes")
	}
	equal(t, "token", await(t, "progress", progress).ProgressToken, "file")

	before := r.connectAs("2025-03-26", mcp.Options{}, nil).call("sandbox_get_attachment", `{"file_id":1}`, types.OK)
	equal(t, "blocks for a client that knows no links", len(before.Content), 1)
}

func TestNoResultHoldsASecret(t *testing.T) {
	const canary = "canary-9f27c1d04be3"
	r := newRig(t)
	r.env["ITDA_SECRET__ECHO__DEFAULT__KEY"] = canary
	received := 0
	r.addSite("echo", `
- {name: get-echo, path: /echo, effect: read, auth: key}
- {name: get-refusal, path: /refusal, effect: read, auth: key}
- {name: create-echo, method: POST, path: /echo, effect: write, auth: key}
auth: [{name: key, kind: header, header: X-Key, value_from: "store:echo/key"}]`, func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("X-Key") == canary {
			received++
		}
		if req.URL.Path == "/refusal" {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprintf(w, `{"you":"%[1]s","%[1]s":1,"link":"/?k=%[1]s"}`, canary)
	})
	p := agreeing()
	a := r.connect(mcp.Options{ApproveInClient: true}, p.client())
	all := []reply{
		a.call("echo_get_echo", `{}`, types.OK),
		a.call("echo_get_refusal", `{}`, types.APIDenied),
		a.call("echo_create_echo", `{}`, types.OK),
		a.call("itda_check", `{}`, types.OK),
		a.call("itda_sites", `{"site":"echo"}`, types.OK),
		a.call("itda_shape", `{"site":"echo","action":"get-echo"}`, types.OK),
		a.call("itda_describe", `{"action":"echo.create-echo"}`, types.OK),
		a.call("itda_manage", `{"action":"audit"}`, types.OK),
		a.call("itda_manage", `{"action":"approvals"}`, types.OK),
	}
	equal(t, "requests with the secret", received, 5)
	for _, got := range all {
		if whole := fmt.Sprint(got.text, got.StructuredContent, p.shown); strings.Contains(whole, canary) {
			t.Errorf("the secret is in %s", whole)
		}
	}
}
