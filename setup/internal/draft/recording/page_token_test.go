package recording_test

import (
	"fmt"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types/har"
)

func TestWhatScriptsSendWithAReadIsFetchedFirst(t *testing.T) {
	for name, c := range map[string]struct{ head, issued, sent, want string }{
		"a meta tag": {
			head: `<meta name=csrf-token content=` + csrf + `>`, sent: "X-CSRF-Token: " + csrf,
			want: "/app [{csrf css:meta[name=csrf-token]@content}] [{X-Csrf-Token {{step.form.csrf}}}] session",
		},
		"a cookie": {
			issued: "CSRF-Token-AB12=" + csrf, sent: "X-CSRF-Token-AB12: " + csrf,
			want: "/app [{csrf cookie:CSRF-Token-AB12}] [{X-Csrf-Token-Ab12 {{step.form.csrf}}}] session",
		},
		"a bearer token": {
			head: `<meta name=api-token content=` + bearer + `>`, sent: "Authorization: Bearer " + bearer,
			want: "/app [{csrf css:meta[name=api-token]@content}] [{Authorization Bearer {{step.form.csrf}}}] session",
		},
	} {
		held := cookie + "; " + c.issued
		r, _ := drafted(t, []har.Entry{
			entry("GET /app", held, html(c.head, "<div id=app></div>")),
			entry("GET /api/status", held, "> "+c.sent, `{"uptime": 7}`), // which is no source, since it needs the value itself
			entry("GET /api/tasks", held, "> "+c.sent, `[{"id": 1, "title": "A"}]`),
		}, recording.Options{})
		op := r.Spec.Operation("list-tasks")
		if len(op.Preflight) != 1 {
			t.Errorf("%s: the preflight is %v", name, op.Preflight)
			continue
		}
		if got := fmt.Sprintf("%s %v %v %s", op.Preflight[0].Path, op.Preflight[0].Extract, op.Headers, op.Auth); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
