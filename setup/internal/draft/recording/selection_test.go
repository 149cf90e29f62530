package recording_test

import (
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types/har"
)

func TestAPostIsAReadOnlyIfItSelectsData(t *testing.T) {
	const hits = `[{"id": 1, "title": "a"}, {"id": 2, "title": "b"}]`
	for _, c := range []struct {
		route, sent, answer string
		isRead              bool
	}{
		{"/api/search", `{"query": "a"}`, `{"query": "a", "total": 2, "hits": ` + hits + `}`, true},
		{"/api/search", `{"name": "a"}`, `[]`, true},
		{"/api/getUser", `{"id": 7}`, `{"id": 7, "name": "a", "team": "b", "updated": "today"}`, true},
		{"/api/saved-search", `{"name": "a", "query": "b"}`, `{"id": 7, "name": "a", "query": "b"}`, false},
		{"/api/saved-search", `{"name": "a", "query": "b"}`, `{"searches": ` + hits + `}`, false},
		{"/api/search", `{"text": "a"}`, `{"id": 7, "text": "a", "tags": []}`, false},
		{"/api/find-and-replace", `{"find": "a", "to": "b"}`, hits, false},
		{"/api/find", `{"find": "a", "replace": "b"}`, hits, false},
		{"/api/find", `{"from": "a", "to": "b"}`, `{"rowsAffected": 2, "rows": ` + hits + `}`, false},
		{"/api/get-started", `{"plan": "a"}`, `{"ok": true, "message": "done"}`, false},
	} {
		entries := []har.Entry{entry("POST "+c.route, json, ">> "+c.sent, c.answer)}
		d, err := recording.Draft(entries, recording.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if op := &d.Spec.Operations[0]; policy.IsRead(op) != c.isRead {
			t.Errorf("%s with %s, answering %s, became\n%s", c.route, c.sent, c.answer, op.YAML())
		}
	}
}
