package recording_test

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/korean"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/spec"
)

func TestDraft(t *testing.T) {
	stored := recording.Options{Storage: map[string]string{"access_token": bearer, "refresh_token": "canary1refresh2a3b4c", "theme": "dark"}}
	for _, c := range []struct {
		name    string
		entries []har.Entry
		opts    recording.Options
		secrets map[string]string
	}{
		{"server-rendered", serverRendered(), recording.Options{}, map[string]string{"session": strings.TrimPrefix(cookie, "> Cookie: ")}},
		{"single-page", singlePage(), stored, map[string]string{"session": bearer}},
		{"session-in-address", sessionInAddress(), recording.Options{}, map[string]string{"session": session}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, written := drafted(t, c.entries, c.opts)
			drafttest.Golden(t, c.name+".golden", callsIn(t, r))
			if !maps.Equal(r.Secrets, c.secrets) {
				t.Errorf("secrets = %v, want %v", r.Secrets, c.secrets)
			}
			copied := har.Encode(recording.Redact(c.entries, c.opts))
			for what, text := range map[string]string{"draft": written, "redacted copy": string(copied)} {
				if i := strings.Index(text, "canary"); i >= 0 {
					t.Errorf("the %s holds a private value: %s", what, text[max(i-80, 0):min(i+40, len(text))])
				}
			}
			entries, err := har.Parse(copied)
			if err != nil {
				t.Fatal(err)
			}
			again, redrafted := drafted(t, entries, recording.Options{})
			if diff := cmp.Diff(definition(written), definition(redrafted)); diff != "" || len(again.Secrets) > 0 {
				t.Errorf("the redacted copy drafts differently, with the secrets %v:\n%s", again.Secrets, diff)
			}
		})
	}
}

// callsIn returns the actions drafted from calls and forms, and the notes on them. Of the
// pages, which have their own tests, it only checks that the list is signed in.
func callsIn(t *testing.T, r *recording.Result) string {
	t.Helper()
	s := *r.Spec
	if list := s.Operation("list-notices"); s.Site.BaseURL == site && (list == nil || list.Auth != "session") {
		t.Errorf("the list page was drafted as %+v", list)
	}
	s.Operations = slices.DeleteFunc(slices.Clone(s.Operations), func(op spec.Operation) bool {
		return !strings.Contains(op.Evidence, "recorded call") && op.Form == nil
	})
	notes := slices.DeleteFunc(slices.Clone(r.Notes), func(note string) bool { return strings.HasPrefix(strings.TrimPrefix(note, "Left out "), "/") })
	return string(s.YAML(notes...))
}

func TestRequests(t *testing.T) {
	pages, _ := drafted(t, serverRendered(), recording.Options{})
	app, _ := drafted(t, singlePage(), recording.Options{})
	const api = "https://api.port.test"
	for _, c := range []struct {
		from               *recording.Result
		action, args, want string
	}{
		{pages, "delete-notice", `{"notice_id": 9}`, "DELETE " + site + "/notices/9 authenticity_token=%3Cform.csrf%3E"},
		{app, "list-ships", `{"q": "x", "kind": ["a", "b"]}`, "GET " + api + "/v2/ships?q=x&kind%5B%5D=a&kind%5B%5D=b"},
		{app, "create-ship", `{"title": "T", "tons": 2, "crew": [1], "home": {"port": "P"}}`, "POST " + api + `/v2/ships {"ship":{"title":"T","tons":2,"crew":[1],"home":{"port":"P"}}}`},
		{app, "star-project", `{"id": "7"}`, "POST " + api + `/graphql {"query":"mutation starProject ($id: ID!) { star(id: $id) }","operationName":"starProject","variables":{"id":"7"}}`},
	} {
		if got := drafttest.Request(t, c.from.Spec, c.action, c.args); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.action, got, c.want)
		}
	}
	if len(app.GraphQL) != 1 || app.GraphQL[0].String() != api+"/graphql" || app.Secrets["key"] != bearer {
		t.Errorf("endpoints = %v, secrets = %v", app.GraphQL, app.Secrets)
	}
}

func TestPathIDs(t *testing.T) {
	for path, want := range map[string]string{
		"/notices/42":                       "/notices/{notice_id}",
		"/issues/42.json":                   "/issues/{issue_id}.json",
		"/rest/api/2/issue/PROJ-7":          "/rest/api/2/issue/{issue_id}",
		"/v1beta1/oauth2/i18n/s3/me":        "/v1beta1/oauth2/i18n/s3/me",
		"/api/v2/pet/findByStatus":          "/api/v2/pet/findByStatus",
		"/books/NjpTwgmENjrGdUgpCQ":         "/books/{book_id}",
		"/commits/9fceb02d/files":           "/commits/{commit_id}/files",
		"/3/movies/5":                       "/3/movies/{movie_id}",
		"/api/42/replies":                   "/api/{api_id}/replies",
		"/api/2026-01/orders":               "/api/2026-01/orders",
		"/users/a@b.test":                   "/users/{user_id}",
		"/tags/%ED%95%9C":                   "/tags/{tag_id}",
		"/users/mina":                       "/users/{user_id}",
		"/users/roles":                      "/users/roles",
		"/sessions/7/talks;jsessionid=AB12": "/sessions/{id}/talks",
	} {
		r, _ := drafted(t, []har.Entry{entry("GET "+path, `{"login": "mina"}`)}, recording.Options{})
		if got := r.Spec.Operations[0].Path; got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}

func TestAuth(t *testing.T) {
	call := func(lines ...string) har.Entry { return entry("GET /api/a", append(lines, "[]")...) }
	for _, c := range []struct {
		entries      []har.Entry
		want, secret string
	}{
		{[]har.Entry{call("> X-Api-Key: k1")}, "header X-Api-Key store:board-port/api-key", "k1"},
		{[]har.Entry{call("> Authorization: token k1", cookie)}, "header Authorization token store:board-port/api-key", "k1"},
		{[]har.Entry{call("> Authorization: Basic bWU6cHc=")}, "header Authorization basic store:board-port/api-key", "me:pw"},
		{[]har.Entry{call("> Cookie: SID=k1")}, "browser cookie:SID", "SID=k1"},
		{[]har.Entry{entry("GET /api/b", "[]", "< Set-Cookie: PHPSESSID=k1"), call("> Cookie: PHPSESSID=k1")}, "browser cookie:PHPSESSID optional", "PHPSESSID=k1"},
		{[]har.Entry{entry("POST /in 302", form, ">> pwd=x", "< Set-Cookie: i_like_it="+session), call("> Cookie: i_like_it=" + session)}, "browser cookie:i_like_it", "i_like_it=" + session},
		{[]har.Entry{call("> Authorization: Bearer null", "> Cookie: _hjSession_1=k1; XSRF-TOKEN=k2")}, "", ""},
	} {
		r, _ := drafted(t, c.entries, recording.Options{})
		got, op := "", &r.Spec.Operations[len(r.Spec.Operations)-1]
		if a := r.Spec.AuthOf(op); a != nil {
			got = strings.Join(strings.Fields(fmt.Sprintln(a.Kind, a.Header, a.Prefix, a.Scheme, a.ValueFrom, map[bool]string{true: "optional"}[a.Optional])), " ")
		}
		if got != c.want || r.Secrets[op.Auth] != c.secret {
			t.Errorf("got %q with %q, want %q with %q", got, r.Secrets[op.Auth], c.want, c.secret)
		}
	}
}

func TestTokenSources(t *testing.T) {
	for want, c := range map[string]struct {
		source har.Entry
		header string
	}{
		"/app cookie:XSRF-TOKEN":                                  {entry("GET /app", html("", ""), "< Set-Cookie: XSRF-TOKEN="+csrf), "X-XSRF-TOKEN"},
		"/api/csrf json:/csrfToken":                               {entry("GET /api/csrf", `{"csrfToken": "`+csrf+`"}`), "X-CSRF-Token"},
		"/posts/{post_id} css:meta[name=_csrf]@content":           {entry("GET /posts/3", html(`<meta name=_csrf_header content=X><meta name=_csrf content=`+csrf+`>`, "")), "X-CSRF-Token"},
		"/edit?no={no} css:input[name=csrfmiddlewaretoken]@value": {entry("GET /edit?no=3", html("", `<form><input type=hidden name=csrfmiddlewaretoken value=`+csrf+`></form>`)), "X-CSRFToken"},
	} {
		r, _ := drafted(t, []har.Entry{c.source, entry("POST /api/likes", "> "+c.header+": "+csrf, "{}")}, recording.Options{})
		op := r.Spec.Operation("create-like")
		if op == nil || len(op.Preflight) != 1 || op.Preflight[0].Path+" "+op.Preflight[0].Extract[0].Value != want || op.Headers[0].Value != "{{step.form.csrf}}" {
			t.Errorf("want %s, got %+v with the notes %q", want, op, r.Notes)
		}
	}
}

func TestFormInALegacyCharset(t *testing.T) {
	typed, _ := korean.EUCKR.NewEncoder().String("비밀 제목")
	const legacy = "< Content-Type: text/html; charset=euc-kr"
	entries := []har.Entry{
		entry("GET /write", legacy, html("<title>글쓰기</title>", "<form method=post action=/notes><input name=title></form>")),
		entry("POST /notes 302", form, ">> title="+url.QueryEscape(typed)),
		entry("GET /done", legacy, html("<title>완료</title>", "<h1>비밀 제목</h1>")),
	}
	r, _ := drafted(t, entries, recording.Options{})
	if got := drafttest.Request(t, r.Spec, "create-note", `{"title": "비밀 제목"}`); !strings.HasSuffix(got, url.QueryEscape(typed)) {
		t.Errorf("got %s", got)
	}
	if page, _ := korean.EUCKR.NewDecoder().Bytes(recording.Redact(entries, recording.Options{})[2].Response.Body.Data); !strings.Contains(string(page), "완료") || strings.Contains(string(page), "비밀") {
		t.Errorf("the redacted page is %s", page)
	}
}

func TestATokenThatWasRenewedIsStillTheStoredOne(t *testing.T) {
	r, _ := drafted(t, []har.Entry{entry("GET /api/a", "> Authorization: Bearer old", "[]"), entry("GET /api/b", withAuth, "[]")},
		recording.Options{Storage: map[string]string{"jwt": bearer}})
	if len(r.Spec.Auth) != 1 || r.Spec.Auth[0].ValueFrom != "storage:jwt" || r.Secrets["session"] != bearer {
		t.Errorf("auth = %+v, secrets = %v", r.Spec.Auth, r.Secrets)
	}
}

func TestWhichSite(t *testing.T) {
	shell, article := entry("GET /", html("", "")), entry("GET /", html("<title>Notices</title>", board("")))
	own, foreign := entry("GET /api/ships", "[]"), entry("GET https://data.other.test/tides", "[]")
	spy := entry("POST https://metrics.port.test/v1/batch", json, ">> {}", "{}")
	for _, c := range []struct {
		entries    []har.Entry
		base, want string
	}{
		{[]har.Entry{spy, spy, own}, "", site + "/api/ships"},
		{[]har.Entry{shell, foreign, foreign, own}, "", site + "/api/ships"},
		{[]har.Entry{shell, foreign}, "", "https://data.other.test/tides"},
		{[]har.Entry{article, foreign}, "", site + "/"},
		{[]har.Entry{article, own, foreign}, "data.other.test", "https://data.other.test/tides"},
		{[]har.Entry{article, entry("GET /apiary", "[]"), own}, site + "/api", site + "/api/ships"},
	} {
		r, _ := drafted(t, c.entries, recording.Options{Options: draft.Options{BaseURL: c.base}})
		if first := r.Spec.Operations[0]; r.Spec.Site.BaseURL+first.Path != c.want || first.BaseURL != "" {
			t.Errorf("the first action is at %s%s, want %s", r.Spec.Site.BaseURL, first.Path, c.want)
		}
	}
}

func TestNotesWhatTheExportLacks(t *testing.T) {
	r, _ := drafted(t, []har.Entry{entry("GET /api/ships", "< Content-Type: application/json")}, recording.Options{})
	for _, want := range []string{"lacks the content", "a sign-in could not be seen"} {
		if !slices.ContainsFunc(r.Notes, func(note string) bool { return strings.Contains(note, want) }) {
			t.Errorf("no note says %q: %q", want, r.Notes)
		}
	}
}

func TestNothingToDraft(t *testing.T) {
	_, err := recording.Draft([]har.Entry{
		entry("GET /api/a 500", "{}"), entry("POST /login", form, ">> password=x"), entry("POST /notes", "> Content-Type: text/xml", ">> <a/>"),
		entry("POST https://spy.test/collect", "{}"),
	}, recording.Options{})
	for _, want := range []string{site + " (3)", "https://spy.test (1)", "HTTP 500", "sign-in", "raw text/xml"} {
		if types.CodeOf(err) != types.NoActions || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not say %q", err, want)
		}
	}
	if _, err := recording.Draft(nil, recording.Options{}); types.CodeOf(err) != types.NoActions {
		t.Errorf("an empty recording gave %v", err)
	}
}

func FuzzDraft(f *testing.F) {
	f.Add("POST /a/1?b=c", form, `>> {"query": "{a}"}`, `{"id": 1}`)
	f.Add("GET /a?q=word", cookie, "< Link: x", html("<script>a = 'b'</script>", board("?q=word")))
	f.Fuzz(func(t *testing.T, request, header, body, answer string) {
		r, err := recording.Draft(append(sessionInAddress(), entry(request, header, body, answer), entry(request, answer)), recording.Options{})
		if err == nil {
			_, err = r.Finish()
		}
		if err != nil && types.CodeOf(err) != types.NoActions {
			t.Error(err)
		}
	})
}

func ExampleResult() {
	r, _ := recording.Draft([]har.Entry{
		entry("GET /users/8214?q=Mina", "> Authorization: Bearer k1", `{"name": "Mina", "roles": ["pilot", "admin"]}`),
	}, recording.Options{})
	copied := r.Calls[0]
	fmt.Println(copied.Request.URL, copied.Request.Header, string(copied.Response.Body.Data))
	// Output: https://board.port.test/users/1000?q=redacted map[Authorization:[Bearer <redacted>]] {"name":"redacted","roles":["redacted"]}
}
