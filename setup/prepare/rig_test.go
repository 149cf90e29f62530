package prepare_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/preparetest"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

// An agent drives one session, and fails the test if it is ever shown a value.
type agent struct {
	t       *testing.T
	home    *home.Home
	all     *prepare.Sessions
	site    *preparetest.Site
	dir     string
	env     map[string]string
	session string
}

func newAgent(t *testing.T, site *preparetest.Site, change ...func(*runtime.Config)) *agent {
	t.Helper()
	a := &agent{t: t, site: site, dir: t.TempDir(), env: map[string]string{}}
	config := runtime.Config{
		Home: a.dir, AllowLocal: true, Clock: &clocktest.Clock{},
		Secrets: vault.Config{Store: vault.StoreEnv, Getenv: func(name string) string { return a.env[name] }},
	}
	for _, f := range change {
		f(&config)
	}
	var err error
	if a.home, err = home.Open(home.Config{Runtime: config}); err != nil {
		t.Fatal(err)
	}
	a.all = prepare.New(a.home)
	t.Cleanup(func() {
		a.searchFiles()
		_ = a.home.Close()
	})
	return a
}

// reconDone returns an agent that has started on site and run recon.
func reconDone(t *testing.T, site *preparetest.Site) (*agent, *prepare.Result) {
	t.Helper()
	a := newAgent(t, site)
	a.start()
	return a, a.must(prepare.Call{Op: prepare.Recon})
}

func (a *agent) start() *prepare.Result {
	a.t.Helper()
	r := a.must(prepare.Call{Op: prepare.Start, URL: a.site.URL, Name: "seeds"})
	a.session = r.Session
	return r
}

func (a *agent) Step(_, _ int, doing string) { a.inspect([]byte(doing)) }
func (a *agent) Tell(line string)            { a.inspect([]byte(line)) }

func (a *agent) inspect(seen []byte) {
	a.t.Helper()
	if at := bytes.Index(bytes.ToLower(seen), []byte(preparetest.Canary)); at >= 0 {
		a.t.Errorf("a value got out: %q", seen[max(at-150, 0):min(at+60, len(seen))])
	}
}

// searchFiles looks for values in the knowledge base, the log and the definitions.
func (a *agent) searchFiles() {
	for _, pattern := range []string{"itda.db*", "audit.jsonl", "specs/*/*"} {
		names, _ := filepath.Glob(filepath.Join(a.dir, pattern))
		for _, name := range names {
			data, _ := os.ReadFile(name)
			a.inspect(data)
		}
	}
}

func (a *agent) do(c prepare.Call) (*prepare.Result, *types.Error) {
	a.t.Helper()
	if c.Session == "" {
		c.Session = a.session
	}
	r, err := a.all.Do(a.t.Context(), c, a)
	seen, jsonErr := json.Marshal([]any{r, err})
	if jsonErr != nil || len(seen) > 22_000 || len(r.Feedback) == 0 {
		a.t.Errorf("%s gave %d bytes and %d feedback entries: %v", c.Op, len(seen), len(r.Feedback), jsonErr)
	}
	a.t.Logf("%s: %.6000s", c.Op, seen)
	a.inspect(seen)
	return r, types.AsError(err)
}

func (a *agent) must(c prepare.Call) *prepare.Result {
	a.t.Helper()
	r, err := a.do(c)
	if err != nil {
		a.t.Fatalf("%s: %v", c.Op, err)
	}
	return r
}

func (a *agent) refused(c prepare.Call, want types.Code) *prepare.Result {
	a.t.Helper()
	r, err := a.do(c)
	if err == nil || err.Code != want || err.Remedy == "" {
		a.t.Fatalf("%s %s: got %v, want %s with a remedy", c.Op, c.URL, err, want)
	}
	return r
}

// quietly runs f, which must send the site nothing.
func (a *agent) quietly(f func()) {
	a.t.Helper()
	before := len(a.site.Requests())
	if f(); len(a.site.Requests()) > before {
		a.t.Errorf("the site received %q", a.site.Requests()[before:])
	}
}

func (a *agent) proposal(operations ...string) prepare.Call {
	return prepare.Call{Op: prepare.Propose, Spec: `site: {name: seeds, base_url: "` + a.site.URL + `"}
auth:
  - {name: session, kind: browser}
  - {name: key, kind: header, header: X-Api-Key, value_from: "store:seeds/api-key"}
operations:
  - ` + strings.Join(operations, "\n  - ")}
}

func check(action string, pairs ...string) prepare.Check {
	c := prepare.Check{Action: action}
	for pair := range slices.Chunk(pairs, 2) {
		c.Inputs = c.Inputs.With(pair[0], jsontree.String(pair[1]))
	}
	return c
}

func verify(checks ...prepare.Check) prepare.Call {
	return prepare.Call{Op: prepare.Verify, Checks: checks}
}

func next(r *prepare.Result) *prepare.Call { return r.Feedback[len(r.Feedback)-1].Next }

func each[T any](list []T, f func(T) string) []string {
	var all []string
	for _, item := range list {
		all = append(all, f(item))
	}
	return all
}

func routes(r *prepare.Result) []string {
	return each(r.Routes, func(route prepare.Route) string { return route.Method + " " + route.Path })
}

func verdicts(r *prepare.Result) []string {
	return each(r.Operations, func(op prepare.Operation) string { return op.Name + " " + op.Status })
}

func outcomes(r *prepare.Result) []string {
	return each(r.Checks, func(c prepare.Checked) string { return c.Action + " " + string(c.Status) })
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
