package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
)

func toolListSize(r *rig, mode string) int {
	list, err := r.connect(mcp.Options{Mode: mode}, nil).ListTools(r.t.Context(), nil)
	r.must(err)
	wire, err := json.Marshal(list.Tools)
	r.must(err)
	return len(wire)
}

func TestTheCatalogStaysUnderEightKilobytes(t *testing.T) {
	r := newRig(t)
	r.addSite("many", manyActions(100), nil)
	size := toolListSize(r, mcp.Catalog)
	if t.Logf("the tools take %d bytes", size); size > 7900 { // the result's other keys take the rest
		t.Error("want at most 7,900")
	}
}

// An action with few words of its own shows the options' cost most.
func TestOptionsAddAFifthAtMostToDirectTools(t *testing.T) {
	const (
		read   = `- {name: get-thing-%d, path: "/things/{id}", effect: read, params: {id: {}}}`
		list   = `- {name: list-things-%d, path: /things, effect: read, query: {page: {type: int}}, pagination: {style: page, send: {query: page}}}`
		change = `- {name: edit-thing-%d, method: PUT, path: "/things/{id}", params: {id: {}}, body: {json: {title: {}}}}`
		text   = `- {name: get-log-%d, path: "/logs/{id}", effect: read, params: {id: {}}, response: {format: text}}`
		file   = `- {name: get-file-%d, path: "/files/{id}", effect: read, params: {id: {}}, response: {media_types: [text/csv]}}`
	)
	for name, c := range map[string]struct {
		kinds          []string
		times          int
		withoutOptions int // bytes, as release 0.1.0 lists them
	}{
		"reads":       {[]string{read}, 30, 18832},
		"lists":       {[]string{list}, 30, 19492},
		"changes":     {[]string{change}, 30, 22402},
		"one of each": {[]string{read, list, text, file, change}, 1, 7182},
	} {
		var operations strings.Builder
		for i := range c.times {
			for _, kind := range c.kinds {
				fmt.Fprintf(&operations, kind+"\n", i)
			}
		}
		r := newRig(t)
		r.addSite("s", operations.String(), nil)
		if size, most := toolListSize(r, mcp.Direct), c.withoutOptions*6/5; size > most {
			t.Errorf("%s: the tools take %d bytes, want at most %d", name, size, most)
		}
	}
}

func TestAKilobyteOfDataIsOverThreeQuartersOfItsResult(t *testing.T) {
	data := `{"text":"` + strings.Repeat("tide ", 200) + `"}`
	r := newRig(t)
	r.addSite("harbour", "- {name: get-notice, path: /notice, effect: read}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, data)
	})
	whole := len(r.connect(mcp.Options{}, nil).call("harbour_get_notice", `{}`, types.OK).text)
	if envelope := whole - len(data); envelope*4 >= whole {
		t.Errorf("the envelope takes %d of %d bytes", envelope, whole)
	}
}
