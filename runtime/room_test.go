package runtime_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

// Two of these answers do not fit in the room at once, so one that kept it would stop the next.
func TestALargeAnswerGivesItsRoomBack(t *testing.T) {
	padding := strings.Repeat(" ", 4<<20)
	w := newWorld(t, `
operations:
  - name: list
    path: /list
    effect: read
    query: {page: {type: int}}
    pagination: {style: page, send: {query: page}, more: /more}
  - {name: get-other, path: /list, effect: read, response: {format: json, required_pointers: [/other]}}
`, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"items":[{"id":"n%s"}],"more":true}%s`, r.FormValue("page"), padding)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, c := range []struct {
		request runtime.Request
		want    types.Code
	}{
		{runtime.Request{Action: "s.list", Pages: 2}, types.OK},
		{runtime.Request{Action: "s.get-other"}, types.ResponseMismatch},
		{runtime.Request{Action: "s.list"}, types.OK},
	} {
		if _, err := w.Runtime().Call(ctx, c.request); types.CodeOf(err) != c.want {
			t.Fatalf("%+v: got %v, want %s", c.request, err, c.want)
		}
	}
}
