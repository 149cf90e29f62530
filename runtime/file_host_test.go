package runtime_test

import (
	"os"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

func TestADownloadFollowsARedirectToAFileHost(t *testing.T) {
	const signed = "/bucket/plan.pdf?Expires=1893456000&Signature=9f8e7d6c5b4a3928&X-Amz-Security-Token=abcdef123456"
	for _, entry := range []string{headerKey, "kind: browser", `kind: query, key: k, value_from: "store:s/k"`} {
		host := newWorld(t, oneRead, answer(200, "%PDF-1.4", "Content-Type", "application/pdf"))
		w := newWorld(t, "defaults: {headers: {X-Tenant: harbour}}"+withAuth(entry), answer(302, "", "Location", host.server.URL+signed))
		w.login("a", "", "sid="+canary)
		fetch := runtime.Request{Action: "fetch", Out: t.TempDir()}
		saved, err := os.ReadFile(w.ok(fetch).File.Path)
		must(t, err)
		equal(t, "the file", string(saved), "%PDF-1.4")
		for name, values := range host.saw("GET " + signed)[0].header {
			if !strings.HasPrefix(name, "Accept") && name != "User-Agent" {
				t.Errorf("the file host got %s: %s", name, values)
			}
		}

		host.serve(answer(401, ""))
		contains(t, "the message", w.fails(fetch, types.RequestFailed).Message, "file host")
		w.serve(answer(200, "1"))
		w.ok(get) // the file host's refusal paused nothing
	}
}
