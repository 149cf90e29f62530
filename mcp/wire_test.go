package mcp_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types/jsontree"
)

// exchange sends lines after a handshake, and sums up each line of the answer by its ids.
func exchange(t *testing.T, protocol, lines string) []string {
	r := newRig(t)
	r.addSite("slow", "- {name: get-slow, path: /slow, effect: read}", func(_ http.ResponseWriter, req *http.Request) {
		<-req.Context().Done()
	})
	opening := fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,`+
		`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`+"\n"+
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n", protocol)
	var out strings.Builder
	r.must(mcp.Serve(t.Context(), r.Manager, mcp.Options{}, strings.NewReader(opening+lines), &out))
	var answers []string
	for line := range strings.Lines(out.String()) {
		if answer := idsOf(t, line); answer != "0" && !strings.Contains(line, "list_changed") {
			answers = append(answers, answer)
		}
	}
	slices.Sort(answers)
	return answers
}

func idsOf(t *testing.T, line string) string {
	answer, err := jsontree.Parse([]byte(line))
	if err != nil {
		t.Fatal(err)
	}
	idOf := func(v jsontree.Value) string {
		if code, refused := jsontree.Find(v, "/error/code"); refused {
			return jsontree.Text(code)
		}
		id, _ := jsontree.Find(v, "/id")
		return jsontree.Text(id)
	}
	batch, isBatch := answer.(jsontree.Array)
	if !isBatch {
		return idOf(answer)
	}
	var ids []string
	for _, v := range batch {
		ids = append(ids, idOf(v))
	}
	slices.Sort(ids)
	return fmt.Sprint(ids)
}

func TestBatchesAndCancellation(t *testing.T) {
	const batching = "2025-03-26"
	ping := func(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }
	slow := strings.TrimSpace(callLine(7, "slow_get_slow", `{}`))
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`
	for _, c := range []struct{ name, protocol, lines, want string }{
		{"a cancelled request", older, slow + "\n" + cancel + "\n" + ping(1), "1"},
		{"a cancellation ahead of its id", older, cancel + "\n" + ping(7), "7"},
		{"a batch", batching, "[" + ping(1) + "," + cancel + "," + ping(2) + "]", "[1 2]"},
		{"a batch with a cancelled request", batching, "[" + slow + "," + ping(1) + "]\n" + cancel, "[1]"},
		{"a batch with bad parts", batching, "[" + ping(1) + ",42," + ping(1) + "]", "[-32600 -32600 1]"},
		{"a batch of notifications", batching, "[" + cancel + "]", ""},
		{"an empty batch", batching, "[]", "-32600"},
		{"a batch in a later protocol", older, "[" + ping(1) + "]", "-32600"},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "answers", strings.Join(exchange(t, c.protocol, c.lines), " "), c.want)
		})
	}
}

func TestTheToolListIsNotForSharedCaches(t *testing.T) {
	r := newRig(t)
	list, err := r.connect(mcp.Options{}, nil).ListTools(t.Context(), nil)
	r.must(err)
	equal(t, "scope", list.CacheScope, "private")
}
