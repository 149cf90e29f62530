//go:build lab

// The lab tests run against real software: see sites/lab. They leave the seeded
// records alone, and remove what they add.

package cli_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

const labPlanSHA256 = "6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0"

// A labApp is one of the lab's apps, reached without itda.
type labApp struct {
	t                          *testing.T
	name                       string
	url, user, password, token string
	client                     *http.Client
}

func openLab(t *testing.T, name string) labApp {
	get := func(key string) string { return os.Getenv("LAB_" + strings.ToUpper(name) + "_" + key) }
	if get("URL") == "" {
		t.Fatalf("%s is not running: use `make test-real`", name)
	}
	jar, _ := cookiejar.New(nil)
	return labApp{t, name, get("URL"), get("USER"), get("PASSWORD"), get("TOKEN"), &http.Client{Jar: jar, Transport: &http.Transport{}}}
}

// A labAnswer is what an app answered to the test itself.
type labAnswer struct {
	Status int
	Body   []byte
}

// fetch sends a body of JSON or a form, as the app's owner if signed is true.
func (a labApp) fetch(method, address, body string, signed bool) labAnswer {
	a.t.Helper()
	req, err := http.NewRequest(method, address, strings.NewReader(body)) //nolint:noctx // it also runs in clean-ups
	if err != nil {
		a.t.Fatal(err)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if strings.HasPrefix(body, "{") {
		req.Header.Set("Content-Type", "application/json")
	}
	switch {
	case !signed, a.name == "mediawiki":
	case a.name == "redmine":
		req.Header.Set("X-Redmine-API-Key", a.token)
	default:
		req.SetBasicAuth(a.user, a.token)
	}
	resp, err := a.client.Do(req)
	if err != nil {
		a.t.Fatal(err)
	}
	defer resp.Body.Close()
	content, _ := io.ReadAll(resp.Body)
	return labAnswer{Status: resp.StatusCode, Body: content}
}

// api sends a request as the app's owner, and returns the answer's value at pointer.
func (a labApp) api(method, path, body, pointer string) string {
	a.t.Helper()
	answer := a.fetch(method, a.url+path, body, true)
	if answer.Status/100 != 2 {
		a.t.Fatalf("%s %s: %d %s", method, path, answer.Status, answer.Body)
	}
	tree, _ := jsontree.Parse(answer.Body)
	return textAt(tree, pointer)
}

func textAt(v jsontree.Value, pointer string) string {
	found, _ := jsontree.Find(v, pointer)
	return jsontree.Text(found)
}

func (a labApp) deleteLater(path string) { a.t.Cleanup(func() { a.api("DELETE", path, "", "") }) }

// scratchRepo makes a private Gitea repository with one label, and returns its
// name and the label's id.
func (a labApp) scratchRepo() (repo, label string) {
	repo = "scratch-" + labWord()
	a.api("POST", "/api/v1/user/repos", `{"name":"`+repo+`","private":true,"auto_init":true}`, "")
	a.deleteLater("/api/v1/repos/mina/" + repo)
	return repo, a.api("POST", "/api/v1/repos/mina/"+repo+"/labels", `{"name":"urgent","color":"#cc0000"}`, "/id")
}

// sweepVault removes the issues that a test gives this word in Redmine's private project.
func (a labApp) sweepVault(word string) {
	a.t.Cleanup(func() {
		for {
			id := a.api("GET", "/issues.json?project_id=vault&status_id=*&subject=~"+word, "", "/issues/0/id")
			if id == "" {
				return
			}
			a.api("DELETE", "/issues/"+id+".json", "", "")
		}
	})
}

// wikiSession signs in to MediaWiki, has the given pages deleted after the test,
// and returns the Cookie header.
func (a labApp) wikiSession(scratch ...string) string {
	const api = "/w/api.php?format=json&action="
	token := func(kind string) string {
		return a.api("GET", api+"query&meta=tokens&type="+kind, "", "/query/tokens/"+kind+"token")
	}
	form := url.Values{"username": {a.user}, "password": {a.password}, "logintoken": {token("login")}, "loginreturnurl": {a.url}}
	if status := a.api("POST", api+"clientlogin", form.Encode(), "/clientlogin/status"); status != "PASS" {
		a.t.Fatalf("signing in: %s", status)
	}
	a.t.Cleanup(func() {
		for _, title := range scratch {
			a.api("POST", api+"delete", url.Values{"title": {title}, "token": {token("csrf")}}.Encode(), "")
		}
	})
	base, _ := url.Parse(a.url)
	var pairs []string
	for _, cookie := range a.client.Jar.Cookies(base) {
		pairs = append(pairs, cookie.String())
	}
	return strings.Join(pairs, "; ")
}

// recognise sets the app up from a page, and returns the rig of the template
// that setup chose. An empty title stands for any.
func (a labApp) recognise(page, title string) *siteRig {
	a.t.Helper()
	m, err := setup.Open(setup.Config{Runtime: runtime.Config{
		Home: a.t.TempDir(), AllowLocal: true, DirectOnly: true, Clock: &clocktest.Clock{}, Secrets: vault.Config{Store: vault.StoreEnv, Getenv: func(string) string { return "" }},
	}})
	if err != nil {
		a.t.Fatal(err)
	}
	defer m.Close()
	outcome, err := m.Setup(a.t.Context(), setup.Options{URL: a.url + page, Name: a.name}, silent{})
	if err != nil || outcome.Template != a.name || title != "" && outcome.Title != title {
		a.t.Fatalf("%s is taken for %+v: %v", page, outcome, err)
	}
	site, err := m.Sites().Load(a.name)
	if err != nil {
		a.t.Fatal(err)
	}
	return newSiteRig(a.t, shipped(a.t, a.name, site.Spec.Site.BaseURL))
}

// silent is a person who need not be told anything.
type silent struct{}

func (silent) Step(int, int, string) {}
func (silent) Tell(string)           {}

// lossy returns a rig like r whose changes reach the app, and whose answers to
// them are lost.
func (a labApp) lossy(r *siteRig) *siteRig {
	target, _ := url.Parse(r.spec.Site.BaseURL)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:   func(p *httputil.ProxyRequest) { p.SetURL(target) },
		Transport: a.client.Transport,
		ModifyResponse: func(resp *http.Response) error {
			if resp.Request.Method != http.MethodGet {
				return errors.New("lost")
			}
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	a.t.Cleanup(proxy.Close)
	lossy := newSiteRig(a.t, shipped(a.t, a.name, proxy.URL))
	lossy.secret = r.secret
	return lossy
}

func labWord() string { return strings.ToLower(rand.Text()[:8]) }

// labPicture writes a PNG that no other has the bytes of, and returns its path.
func labPicture(t *testing.T) string {
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	_, _ = rand.Read(picture.Pix)
	var content bytes.Buffer
	path := filepath.Join(t.TempDir(), "사진.png")
	if err := errors.Join(png.Encode(&content, picture), os.WriteFile(path, content.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func sha256Of(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// expect makes a call, requires each of holds in what [transcribe] makes of its
// outcome, and returns its data.
func (r *siteRig) expect(call string, holds ...string) jsontree.Value {
	r.Helper()
	result, err := r.try(call, "")
	got := transcribe(result, err)
	var data jsontree.Value
	if err == nil {
		data = result.Data
		if result.File != nil {
			got += " " + result.File.SHA256
		}
		if check := result.Meta.OutcomeCheck; check != nil {
			got += " " + check.Result
		}
	} else if check := types.AsError(err).OutcomeCheck; check != nil {
		got += " " + check.Result
	}
	for _, want := range holds {
		if !strings.Contains(got+"$", want) {
			r.Errorf("%s\ngot  %s (%v)\nwant %s in it", call, got, err, want)
		}
	}
	return data
}

// expectPages follows a list to its end, and requires that many records, all
// different at key, in that many pages.
func (r *siteRig) expectPages(call, key string, records, pages int) {
	r.Helper()
	seen, count, turned := map[string]bool{}, 0, 0
	for next := ""; turned == 0 || next != "" && turned <= pages; turned++ {
		result, err := r.try(call, next)
		if err != nil {
			r.Fatal(call, err)
		}
		for _, value := range jsontree.FindAll(result.Data, "/*/"+key) {
			seen[jsontree.Text(value)] = true
			count++
		}
		next = result.Meta.Next
	}
	if len(seen) != records || count != records || turned != pages {
		r.Errorf("%s: %d records, %d different, in %d pages; want %d in %d", call, count, len(seen), turned, records, pages)
	}
}
