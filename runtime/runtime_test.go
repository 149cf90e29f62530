package runtime_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

func TestFromEnv(t *testing.T) {
	for _, c := range []struct{ environment, want string }{
		{"ITDA_HOME=/a XDG_DATA_HOME=/b", "/a false false  "},
		{"XDG_DATA_HOME=/b ITDA_ALLOW_LOCAL=1 ITDA_TRANSPORT=HTTP", "/b/itda true true  "},
		{"ITDA_HOME=~/x HOME=/h ITDA_ALLOW_LOCAL=0 https_proxy=p NO_PROXY=n", "/h/x false false p n"},
		{"ITDA_HOME=/a ITDA_TRANSPORT=browser", "bad_request"},
		{"", "bad_request"},
	} {
		config, err := runtime.FromEnv(func(name string) string {
			_, rest, _ := strings.Cut(" "+c.environment, " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		})
		got := fmt.Sprintf("%s %t %t %s %s", filepath.ToSlash(config.Home), config.AllowLocal, config.DirectOnly, config.Proxy.HTTPSProxy, config.Proxy.NoProxy)
		if err != nil {
			got = string(types.CodeOf(err))
		}
		equal(t, c.environment, got, c.want)
	}
}

func TestAMistypedProxyIsNotPassedBy(t *testing.T) {
	for _, proxy := range []string{"http://me:hunter%zz@127.0.0.1:3128", "http://me:hunter#2@127.0.0.1:3128", "me:12/hunter@127.0.0.1:3128"} {
		w := newWorld(t, oneRead, answer(200, "1"), func(config *runtime.Config) { config.Proxy.HTTPProxy = proxy })
		if e := w.fails(get, types.BadRequest); !strings.Contains(e.Remedy, "HTTP_PROXY") || strings.Contains(e.Message, "hunter") {
			t.Errorf("%s gives %+v", proxy, e)
		}
		w.saw()
	}
}

func TestManyOpenANewDataDirectoryAtOnce(t *testing.T) {
	w := newWorld(t, oneRead, answer(200, "1"))
	config := w.config
	config.Home = filepath.Join(t.TempDir(), "새 home?#%")
	must(t, os.CopyFS(filepath.Join(config.Home, "specs"), os.DirFS(w.Sites.Dir(""))))
	var all sync.WaitGroup
	for range 32 {
		all.Go(func() {
			r, err := runtime.Open(config)
			if err == nil {
				defer r.Close()
				_, err = r.Call(t.Context(), runtime.Request{Action: "s.get"})
			}
			equal(t, "the error", err, nil)
		})
	}
	all.Wait()
	w.config = config
	w.Parts = w.open()
	equal(t, "the number of records", len(w.log()), 32)
}

type tries []types.Try

func (r *tries) Record(_ context.Context, try types.Try) { *r = append(*r, try) }

func TestATrialChangesAndPausesNothing(t *testing.T) {
	w := newWorld(t, withAuth(headerKey), pdf(200, "%PDF"))
	w.login("a", "", canary)
	var recorded tries
	w.Recorder = &recorded
	draft, err := policy.Load(fmt.Appendf(nil, "site: {name: s, base_url: %q}%s", w.server.URL, withAuth(headerKey)))
	must(t, err)
	try := func(action string, publicOnly bool, want types.Code) {
		t.Helper()
		_, err := w.Try(t.Context(), runtime.Trial{Request: runtime.Request{Action: action}, Spec: draft, Stage: types.StageSetup, PublicOnly: publicOnly})
		equal(t, "the trial of "+action, types.CodeOf(err), want)
	}
	try("save-as", false, types.BadRequest)
	try("get", true, types.LocalTarget)
	w.saw()
	try("fetch", false, types.OK)
	equal(t, "the number of files saved", len(filesIn(t, filepath.Join(w.config.Home, "files"))), 0)
	w.serve(answer(401, ""))
	try("get", false, types.AuthRequired)
	try("get", false, types.AuthRequired)
	w.saw("GET /x", "GET /x", "GET /x")
	equal(t, "which were attempts", fmt.Sprint(recorded[0].Attempted, recorded[2].Attempted, recorded[3].HTTPStatus), "false true 401")
}

func TestFetchOpensAPageAsABrowserWould(t *testing.T) {
	elsewhere := newWorld(t, oneRead, answer(200, "<h1>Moved here</h1>"))
	w := newWorld(t, oneRead, answer(301, "", "Location", elsewhere.server.URL+"/new"))
	fetch := func(path string) (*net.Response, error) {
		u, _ := url.Parse(w.server.URL + path)
		scope := &net.Credential{Scope: u, Header: "X-Key", Value: canary}
		return w.Fetch(t.Context(), net.Request{URL: u, Credential: scope, Cookies: net.ParseJar("sid=1", u)})
	}
	resp, err := fetch("/old")
	must(t, err)
	equal(t, "the final address", resp.URL.String(), elsewhere.server.URL+"/new")
	own, other := w.saw("GET /old")[0].header, elsewhere.saw("GET /new")[0].header
	equal(t, "the site's credentials", own.Get("X-Key")+own.Get("Cookie"), canary+"sid=1")
	equal(t, "the other origin's", other.Get("X-Key")+other.Get("Cookie")+other.Get("Referer"), "")
	equal(t, "the logged kind", w.lastRecord().Kind, audit.Setup)
	_, err = fetch("/logout")
	equal(t, "opening /logout", types.CodeOf(err), types.BadURL)
	w.saw()
}

func TestALargeDefinitionRunsAsItsFileSays(t *testing.T) {
	large := func(path string) string {
		var b strings.Builder
		b.WriteString("models: {m: {id: {}}}\noperations:\n")
		for i := range 300 {
			fmt.Fprintf(&b, "  - {name: get-%d, path: %s, effect: read, model: m, query: {n: {const: %[1]d}}}\n", i, path)
		}
		return b.String()
	}
	w := newWorld(t, "", answer(200, `{"id":1,"other":2}`))
	for _, path := range []string{"/a", "/a", "/b"} {
		w.define(large(path))
		w.Parts = w.open()
		equal(t, "the data", data(w.ok(runtime.Request{Action: "get-7"})), `{"id":1}`)
		w.saw("GET " + path + "?n=7")
	}
	w.fails(runtime.Request{Action: "get-300"}, types.NotFound)
	w.define(large("/b") + "  - {name: broken}\n")
	equal(t, "the problem", w.fails(runtime.Request{Action: "get-7"}, types.DataInvalid).Issues[0].String(), "operations[300].path: is required (line 304)")
	w.install("renamed", []byte("site: {name: s, base_url: 'http://127.0.0.1:1'}\n"+oneRead))
	w.fails(runtime.Request{Action: "renamed.get"}, types.DataInvalid)
	w.fails(runtime.Request{Action: "../s.get"}, types.NotFound)
	equal(t, "the sites", fmt.Sprint(w.Sites.Names()), "[renamed s]")
}

func TestDurationLeavesOutTheWaitForATurn(t *testing.T) {
	w := newWorld(t, "defaults: {interval: 30s}\n"+oneRead, answer(200, "1"))
	w.ok(runtime.Request{Action: "get"})
	second := w.ok(runtime.Request{Action: "get"})
	equal(t, "whether the skipped 30 s are counted", second.Meta.DurationMS > 25_000, false)
}
