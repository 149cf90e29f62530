package recording_test

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types/har"
)

func TestNoEncodingOfASessionIsLeftToDraftFrom(t *testing.T) {
	inHex := hex.EncodeToString([]byte(session))
	inBase64 := base64.StdEncoding.EncodeToString([]byte("u:" + session + ":1"))
	echo := `<p>` + inHex + `</p><p data-state="` + inBase64 + `">`
	entries := []har.Entry{
		entry("GET /notices", cookie, html("<title>Notices</title>", echo+board(""))),
		entry("GET /api/ships", cookie, "> Accept: application/vnd."+inHex, `{"id": 1, "`+inHex+`": true}`),
	}
	copied := string(har.Encode(recording.Redact(entries, recording.Options{})))
	for _, part := range []string{inHex[:20], inBase64[4:24]} {
		if strings.Contains(copied, part) {
			t.Errorf("%s is left in %s", part, copied)
		}
	}
}

func TestTheCallsToStoreHoldNoPageAndNoKeyThatIsData(t *testing.T) {
	r, _ := drafted(t, append(serverRendered(),
		entry("GET /api/ships", cookie, `{"total": 1, "owners": {"alice": {"id": 1}}, "votes": [{"bob": 1}, {"carol": 2}]}`),
		entry("PUT /api/ships/3", cookie, json, `>> {"title": "T", "roles": {"dave": "pilot"}}`, `{}`),
	), recording.Options{})
	stored := string(har.Encode(r.Calls))
	for _, private := range []string{"canary", "berth", "alice", "bob", "carol", "dave"} {
		if strings.Contains(stored, private) {
			t.Errorf("the calls hold %q", private)
		}
	}
	for _, needed := range []string{"/api/ships", "owners", "roles"} {
		if !strings.Contains(stored, needed) {
			t.Errorf("the calls lack %q", needed)
		}
	}
}

func TestAPasswordThatIsAWordLeavesTheSiteItsWords(t *testing.T) {
	_, written := drafted(t, []har.Entry{
		entry("POST /api/login", json, `>> {"user": "root", "password": "admin"}`, `{}`),
		entry("GET /api/admin/administrators", withAuth, `[{"id": 1}]`),
	}, recording.Options{})
	if !strings.Contains(written, "path: /api/admin/administrators") {
		t.Error(written)
	}
}
