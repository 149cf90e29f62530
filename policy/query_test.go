package policy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
)

func TestOnlyARequestThatAsksForDataIsAQuery(t *testing.T) {
	for request, want := range map[string]bool{
		`POST /api/runs/search {"filter":"delete"}`:          true,
		`POST /api/getUsers {}`:                              true,
		`POST /rpc {"method":"torrent-get"}`:                 true,
		`POST /users/data?draw=1&start=0&length=10 {}`:       true,
		`GET /api/users?limit=50&_xsrf=a1b2c3d4e5 `:          true,
		`POST /api/seen {}`:                                  false,
		`POST /api/saved/search {}`:                          false,
		`POST /api/recent-search {}`:                         false,
		`POST /api/search/clear {}`:                          false,
		`POST /api/get-or-create {}`:                         false,
		`POST /api/search {"action":"delete"}`:               false,
		`POST /api/list {"method":"torrent-remove"}`:         false,
		`GET /api/users?id=7&limit=5&_xsrf=Mnwx0RmE4Dk2Z `:   true,
		`POST /book/view {"sort":"name"}`:                    true,
		`POST /user/page {"pageSize":10}`:                    true,
		`POST /book/view {"title":"Tides"}`:                  false,
		`POST /api/page {"title":"Untitled","order":"last"}`: false,
		`POST /api/page {"order":4}`:                         false,
		`POST /api/list {"name":"Untitled"}`:                 false,
		`POST /api/list {"name":"tide","limit":20}`:          true,
		`POST /api/settings/grid {"pageSize":25}`:            false,
		`POST /posts/7/view {"sort":"name"}`:                 false,
		`POST /api/tokens/list {}`:                           false,
		`POST /graphql/query {"query":"mutation { wipe }"}`:  false,
		`PUT /api/search {}`:                                 false,
		`GET /api/tasks/7/x?_xsrf=a1b2c3d4e5 `:               false,
		`GET /api/tasks/7/delete?limit=1&_xsrf=a1b2c3d4e5f `: false,
	} {
		parts := strings.SplitN(request, " ", 3)
		r := policy.Request{
			Method: parts[0], URL: "https://app.example" + parts[1], Body: []byte(parts[2]),
			Header: http.Header{"Content-Type": {"application/json"}},
		}
		if got := policy.IsQuery(r); got != want {
			t.Errorf("%s: %v", request, got)
		}
	}
}

func TestOnlyASignInsOwnAddressRenewsIt(t *testing.T) {
	for path, want := range map[string]bool{
		"/auth/refresh": true, "/api/refreshToken": true, "/feeds/refresh": false, "/auth/refresh/all": false, "/refresh": false,
	} {
		if got := policy.RenewsSession(policy.Request{Method: "POST", URL: "https://app.example" + path}); got != want {
			t.Errorf("%s: %v", path, got)
		}
	}
}
