package mcp_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
)

const fileActions = `
- {name: get, path: /stock.csv, effect: read, response: {media_types: [text/csv]}}
- {name: attach, method: POST, path: /attach, body: {multipart: {file: {name: f, from: file}}}}`

func TestOnlyGivenLinksAreRead(t *testing.T) {
	const key = "k8Jq2mZx7Lp4Vw9Rt3Yb"
	r := newRig(t)
	for _, site := range []string{"s", "other"} {
		r.addSite(site, fileActions, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/csv")
			_, _ = io.WriteString(w, "item,api_key\nrope,"+key+"\n"+strings.Repeat("fender,\n", 4000)+"anchor,\n")
		})
	}
	linkOf := func(a agent, tool string) string {
		return a.call(tool, `{}`, types.OK).Content[1].(*sdk.ResourceLink).URI
	}
	foreign := linkOf(r.connect(mcp.Options{}, nil), "other_get")
	for _, protocol := range []string{newest, older} {
		a := r.connectAs(protocol, mcp.Options{Site: "s"}, nil)
		uri := linkOf(a, "s_get")
		read, err := a.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		r.must(err)
		preface, text, _ := strings.Cut(read.Contents[0].Text, "\n")
		if !strings.HasPrefix(text, "item,api_key\nrope,[private]\n") || len(text) > 24_000 || read.Contents[0].Blob != nil {
			t.Errorf("the resource has %d bytes: %.100q", len(text), text)
		}
		_, next, _ := strings.Cut(preface, "next: ")
		if rest := a.call("s_get", `{"next":"`+next+`"}`, types.OK).at("/data/text"); !strings.HasSuffix(rest, "anchor,\n") {
			t.Errorf("the rest is %.100q", rest)
		}
		for _, refused := range []string{foreign, uri + "/../../other/stock.csv", "file://" + r.env["ITDA_HOME"] + "/itda.db"} {
			if _, err := a.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: refused}); err == nil {
				t.Errorf("%s was read", refused)
			}
		}
	}
}

func TestADownloadCanBeUploaded(t *testing.T) {
	const stock = "item,qty\nrope,3\n"
	received := make(chan string, 1)
	r := newRig(t)
	r.addSite("s", fileActions, func(w http.ResponseWriter, req *http.Request) {
		if file, _, err := req.FormFile("f"); err == nil {
			contents, _ := io.ReadAll(file)
			received <- string(contents)
			_, _ = io.WriteString(w, `{"id":1}`)
			return
		}
		w.Header().Set("Content-Type", "text/csv")
		_, _ = io.WriteString(w, stock)
	})
	a := r.connect(mcp.Options{}, nil)
	path := a.call("s_get", `{}`, types.OK).at("/data/path")
	id := a.call("s_attach", `{"file":`+strconv.Quote(path)+`}`, types.ApprovalRequired).at("/approval")
	_, err := r.Runtime().Decide(t.Context(), id, true)
	r.must(err)
	a.call("s_attach", `{"approval":"`+id+`"}`, types.OK)
	if got := <-received; got != stock {
		t.Errorf("the site received %q", got)
	}
}
