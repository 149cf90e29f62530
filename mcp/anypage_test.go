package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
)

func TestAnAgentBrowsesButPressesNoButton(t *testing.T) {
	var mu sync.Mutex
	var received []string
	r := newRig(t)
	site := r.host(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		received = append(received, req.URL.RequestURI())
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, `<title>Tasks</title><nav><a href=/people>People</a></nav><table><tr><th>Task<th>Due<th>`)
		for i, title := range strings.Fields("Sweep Paint Mend Oil Wash") {
			_, _ = fmt.Fprintf(w, `<tr><td>%s the pier<td>2026-11-0%d<td><a href="/t.php?id=%[2]d">Valmis</a>`, title, i+1)
		}
	}))
	a := r.connect(mcp.Options{}, nil)
	a.call("itda_setup", `{"url":"`+site+`/tasks","name":"office"}`, types.OK)
	var tool string
	for name, offered := range a.tools() {
		if offered.Title == "office.open-page" {
			tool = name
			schema, _ := json.Marshal(offered.InputSchema)
			holds(t, string(schema), `"address"`, `"values"`, `"approval"`)
		}
	}
	holds(t, a.call(tool, `{}`, types.OK).at("/data/text"), "Sweep the pier")
	a.call(tool, `{"address":"/people"}`, types.OK)
	a.call(tool, `{"address":"/t.php?id=1"}`, types.ApprovalRequired)

	mu.Lock()
	defer mu.Unlock()
	if all := strings.Join(received, " "); strings.Contains(all, "/t.php") || !strings.Contains(all, "/people") {
		t.Errorf("the site received %s", all)
	}
}
