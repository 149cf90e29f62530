package sandbox_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types/spec"
)

// A visitor uses the site as a browser does.
type visitor struct {
	t      *testing.T
	site   *sandbox.Site
	server *httptest.Server
}

func visit(t *testing.T) visitor {
	site := sandbox.New()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	server.Client().Jar, _ = cookiejar.New(nil)
	return visitor{t, site, server}
}

// send checks the status and text of the answer, and returns its body.
func (v visitor) send(req *http.Request, status int, holds string) string {
	v.t.Helper()
	resp, err := v.server.Client().Do(req)
	if err != nil {
		v.t.Error(err)
		return ""
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	if resp.StatusCode != status || !strings.Contains(string(body), holds) {
		v.t.Errorf("%s %s: want %d with %q, got %d: %s", req.Method, req.URL, status, holds, resp.StatusCode, body)
	}
	return string(body)
}

func (v visitor) request(method, path, body, header, value string) *http.Request {
	req, _ := http.NewRequestWithContext(v.t.Context(), method, v.server.URL+path, strings.NewReader(body))
	req.Header.Set(header, value)
	return req
}

func (v visitor) get(path string, status int, holds string) string {
	v.t.Helper()
	return v.send(v.request("GET", path, "", "Accept", "*/*"), status, holds)
}

func (v visitor) post(path string, form url.Values, status int, holds string) {
	v.t.Helper()
	v.send(v.request("POST", path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded"), status, holds)
}

func (v visitor) token(path string) string {
	_, rest, _ := strings.Cut(v.get(path, 200, "_csrf"), `name="_csrf" value="`)
	token, _, _ := strings.Cut(rest, `"`)
	return token
}

func (v visitor) signIn(password, holds string) {
	v.t.Helper()
	v.post("/login", url.Values{"_csrf": {v.token("/login")}, "username": {sandbox.User}, "password": {password}}, 200, holds)
}

func TestReads(t *testing.T) {
	v := visit(t)
	for _, tt := range []struct {
		path   string
		status int
		holds  string
	}{
		{"/api/notices", 200, `{"total":8,"items":[{"id":8,`},
		{"/api/notices?page=2", 200, `{"total":8,"items":[{"id":3,"title":"10월 회의록"`},
		{"/api/notices?page=9223372036854775807", 200, `"items":[]`},
		{"/api/notices?q=FIRE", 200, `{"total":1,"items":[{"id":5,`},
		{"/api/notices/3", 200, `"files":[{"id":1,"name":"회의록.csv"}]`},
		{"/api/notices/0", 404, ""},
		{"/board", 200, `rel="next" href="/board?page=2"`},
		{"/board/9", 404, ""},
		{"/board/files/1", 200, "item,owner"},
		{"/messages/inbox", 200, `type="password"`},
	} {
		v.get(tt.path, tt.status, tt.holds)
	}
}

func TestPostingNeedsTheKey(t *testing.T) {
	v := visit(t)
	v.send(v.request("POST", "/api/notices", `{"title":"Lunch"}`, "X-Api-Key", "wrong"), 401, "")
	v.send(v.request("POST", "/api/notices", `{"title":" "}`, "X-Api-Key", sandbox.Key), 422, "title")
	var posts sync.WaitGroup
	for range 10 {
		posts.Go(func() {
			v.send(v.request("POST", "/api/notices", `{"title":"Lunch"}`, "X-Api-Key", sandbox.Key), 201, "Lunch")
		})
	}
	posts.Wait()
	v.get("/api/notices?q=lunch", 200, `{"total":10,"items":[{"id":18,`)
	if got := v.site.Received("POST", "/api/notices"); len(got) != 12 || got[0].Header.Get("X-Api-Key") != "wrong" {
		t.Errorf("the record holds %v", got)
	}
}

func TestFormsNeedASessionAndItsToken(t *testing.T) {
	v := visit(t)
	v.post("/login", url.Values{"username": {sandbox.User}, "password": {sandbox.Password}}, 422, "")
	v.signIn("wrong", `class="error"`)
	early := v.token("/login")
	v.signIn(sandbox.Password, "New notice")
	v.get("/messages/inbox", 200, "사원증")

	v.post("/board/write", url.Values{"_csrf": {early}, "title": {"Lunch"}}, 422, "")
	token := v.token("/board/write")
	v.post("/board/write", url.Values{"_csrf": {token}}, 200, `class="error"`)
	v.post("/board/write", url.Values{"_csrf": {token}, "title": {"<Lunch>"}}, 200, "<h1>&lt;Lunch&gt;</h1>")

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("_csrf", token)
	part, _ := form.CreateFormFile("attachment", "menu.txt")
	_, _ = io.WriteString(part, "noodles")
	_ = form.Close()
	v.send(v.request("POST", "/board/9/attach", body.String(), "Content-Type", form.FormDataContentType()), 200, "/board/files/2")
	v.get("/board/files/2", 200, "noodles")
}

func ExampleSpec() {
	definition, err := spec.Parse(sandbox.Spec("http://127.0.0.1:9000"))
	fmt.Println(definition.Site.BaseURL, definition.OperationNames()[:3], err)
	// Output: http://127.0.0.1:9000 [list-notices get-notice create-notice] <nil>
}
