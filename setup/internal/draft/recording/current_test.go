package recording_test

import (
	"fmt"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types/har"
)

func TestARecordedUpdateLooksFirstAndCanClear(t *testing.T) {
	r, _ := drafted(t, []har.Entry{
		entry("PUT /api/tasks/7", json, `>> {"task": {"title": "A", "due_on": null, "owner_id": 3}}`, `{}`),
		entry("GET /api/tasks/8", `{"data": {"id": 8, "title": "B", "due_on": "2026-01-02", "owner": {"id": 3, "name": "C"}}}`),
	}, recording.Options{})
	want := "get-task [{task_id {{task_id}}}] /data/title [{title /data/title} {due_on /data/due_on} {owner_id /data/owner/id}]"
	current := r.Spec.Operation("update-task").Current
	if got := fmt.Sprintf("%s %v %s %v", current.Read, current.Args, current.Title, current.Values); got != want {
		t.Errorf("current is %s", got)
	}
	got := drafttest.Request(t, r.Spec, "update-task", `{"task_id": 7, "title": null, "due_on": null}`)
	if got != "PUT "+site+`/api/tasks/7 {"task":{"due_on":null}}` {
		t.Error(got)
	}
}
