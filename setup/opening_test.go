package setup_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
)

// A taskSite shows a table of tasks at /tasks, behind a sign-in if it is private.
type taskSite struct {
	*httptest.Server
	cell      string // of each row, with @ for the task's number and TITLE for its title
	redirects map[string]string
	robots    string // its robots.txt, if it has one
	isPrivate bool
	search    string // a form above the list; the site heeds it if it sends the key "go"

	mu       sync.Mutex
	received []string
}

func (s *taskSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, r.URL.RequestURI())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, signedOut := r.Cookie("session")
	_ = r.ParseForm()
	switch {
	case r.URL.Path == "/login" && r.Method == http.MethodPost:
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "4f9a1c7e22b04d6e8a55"})
		http.Redirect(w, r, "/tasks", http.StatusSeeOther)
	case r.URL.Path == "/login":
		_, _ = fmt.Fprint(w, `<title>Sign in</title><form method=post><input name=user><input name=password type=password></form>`)
	case s.isPrivate && signedOut != nil:
		http.Redirect(w, r, "/login", http.StatusFound)
	case s.redirects[r.URL.Path] != "":
		http.Redirect(w, r, s.redirects[r.URL.Path], http.StatusFound)
	case r.URL.Path == "/":
		_, _ = fmt.Fprint(w, `<title>Office</title><nav><a href=/tasks>Tasks</a><a href=/a>People</a><a href=/b>Ships</a></nav>`)
	case r.URL.Path == "/robots.txt" && s.robots != "":
		_, _ = fmt.Fprint(w, s.robots)
	case r.URL.Path == "/openapi.json" || r.URL.Path == "/robots.txt":
		http.NotFound(w, r)
	case r.URL.RequestURI() == "/tasks", r.URL.Path == "/wiki/Update":
		_, _ = fmt.Fprint(w, `<title>Tasks</title><h1>Tasks</h1>`, s.search, `<table><tr><th>Task<th>Due<th>`)
		for i, title := range strings.Fields("Sweep Paint Mend Oil Wash Pack Load Weigh Count Label Seal Ship") {
			if r.PostForm.Has("go") && !strings.Contains(title, r.PostForm.Get("q")) {
				continue
			}
			cell := strings.NewReplacer("@", fmt.Sprint(i+1), "TITLE", title+" the north pier").Replace(s.cell)
			_, _ = fmt.Fprintf(w, "<tr>%s<td>2026-11-%02d", cell, i+1)
		}
	default:
		_, _ = fmt.Fprintf(w, `<title>Task</title><main><h1>The task at %s</h1><p>It is due soon, and nobody has begun.</main>`, r.URL.Path)
	}
}

// beyond returns what the site received besides the list, the sign-in and the guess at a description.
func (s *taskSite) beyond() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.received), func(uri string) bool {
		return slices.Contains([]string{"/tasks", "/login", "/openapi.json", "/robots.txt"}, uri)
	})
}

func (s *taskSite) start(t *testing.T) (*setup.Manager, string) {
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	dir := t.TempDir()
	m, err := setup.Open(setup.Config{Runtime: runtime.Config{
		Home: dir, AllowLocal: true, Clock: &clocktest.Clock{},
		Secrets: vault.Config{Store: vault.StoreFile, Passphrase: "open sesame"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return m, dir
}

func (s *taskSite) options(yes bool) setup.Options {
	o := setup.Options{URL: s.URL + "/tasks", Name: "tasks", Window: setup.Never, Consent: person.Consent{Yes: yes}}
	if s.isPrivate {
		o.User = "mina"
		o.Read = func(context.Context, string) (string, error) { return "paper-lantern", nil }
	}
	return o
}

// A listener is a person who cannot be asked.
type listener struct{ told []string }

func (l *listener) Step(int, int, string) {}
func (l *listener) Tell(line string)      { l.told = append(l.told, line) }

func TestNoWayInOpensAButton(t *testing.T) {
	for _, link := range []string{
		`<a href="/delete_task.php?id=@">Delete</a>`, `<a href="/deletetask.php?id=@"><img src=x.png></a>`,
		`<a href="/tasks/@/close">Close</a>`, `<a href="/tasks?archive=@">Archive</a>`,
		`<a href="/t/@/x">Poistaminen</a>`, `<a href="/t.php?n=@">✕</a>`,
		`<a href="/t/@" onclick="return confirm('Sure?')">TITLE</a>`, `<a href="/t/@?csrf=9f8e7d6c5b4a">TITLE</a>`,
	} {
		t.Run(link, func(t *testing.T) {
			site := &taskSite{cell: "<td>TITLE<td>" + link}
			m, _ := site.start(t)
			o := site.options(true)
			o.ByAgent = true
			if _, err := m.Setup(t.Context(), o, &listener{}); err != nil {
				t.Fatal(err)
			}
			if _, err := m.PlanRefresh(t.Context(), "tasks", o.Consent, &listener{}); err != nil {
				t.Fatal(err)
			}
			installed, _ := m.Sites().Load("tasks")
			for _, op := range installed.Spec.Operations {
				if op.RequiredInputs() != nil && op.AnyPage == "" {
					t.Errorf("the button became an action:\n%s", op.YAML())
				}
			}
			prepareFrom(t, m, site, strings.Split(strings.ReplaceAll(link, "@", "1"), `"`)[1])
			if opened := site.beyond(); len(opened) > 0 {
				t.Errorf("the site received %q", opened)
			}
		})
	}
}

// prepareFrom has an agent read all that recon offers, and then ask for address.
func prepareFrom(t *testing.T, m *setup.Manager, site *taskSite, address string) {
	t.Helper()
	sessions := m.Preparations()
	started, err := sessions.Do(t.Context(), prepare.Call{Op: prepare.Start, URL: site.URL + "/tasks", Name: "prepared"}, &listener{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := sessions.Do(t.Context(), prepare.Call{Op: prepare.Recon, Session: started.Session}, &listener{})
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{address}
	for _, link := range found.Evidence[0].Links {
		wanted = append(wanted, link.ID)
	}
	for _, url := range wanted {
		_, err := sessions.Do(t.Context(), prepare.Call{Op: prepare.Read, Session: started.Session, URL: url}, &listener{})
		if types.CodeOf(err) != types.BadURL {
			t.Errorf("reading %s gave %v", url, err)
		}
	}
}

func TestARecordThatRedirectsToAChangeIsLeft(t *testing.T) {
	for _, target := range []string{"/delete_task.php?id=1", "/tasks/1/close", "/tasks?archive=1", "/tareas/1/borrar"} {
		site := &taskSite{cell: `<td><a href=/t/@>TITLE</a>`, redirects: map[string]string{"/t/1": target}}
		m, _ := site.start(t)
		if _, err := m.Setup(t.Context(), site.options(true), &listener{}); err != nil {
			t.Fatal(err)
		}
		if opened := site.beyond(); !slices.Contains(opened, "/t/1") || slices.Contains(opened, target) {
			t.Errorf("the site received %q", opened)
		}
	}
}

func TestSignedInSetupOpensOnlyItsAddressUnasked(t *testing.T) {
	site := &taskSite{cell: `<td><a href=/t/@>TITLE</a>`, isPrivate: true, redirects: map[string]string{"/t/1": "/view.php?id=1"}}
	m, dir := site.start(t)
	told := &listener{}
	outcome, err := m.Setup(t.Context(), site.options(false), told)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.PlanRefresh(t.Context(), "tasks", person.Consent{}, told); err != nil {
		t.Fatal(err)
	}
	if len(site.beyond()) > 0 || slices.Contains(site.received, "/openapi.json") {
		t.Errorf("the site received %q", site.received)
	}
	namesTheWayOn := strings.Contains(strings.Join(outcome.Notes, "\n"), "itda extend tasks "+site.URL+"/tasks -y")
	if !namesTheWayOn || !slices.Contains(told.told, "  /t/{id}") {
		t.Errorf("the person was told %q", told.told)
	}

	if _, err := m.PlanRefresh(t.Context(), "tasks", person.Consent{Yes: true}, told); err != nil {
		t.Fatal(err)
	}
	log, _ := os.ReadFile(filepath.Join(dir, "audit.jsonl"))
	if !slices.Contains(site.beyond(), "/view.php?id=1") || !strings.Contains(string(log), `"paths":["/t/{id}","/view.php?id"]`) {
		t.Errorf("the site received %q, and the log is\n%s", site.beyond(), log)
	}
}

func TestAGivenPageMayBeNamedLikeAChange(t *testing.T) {
	site := &taskSite{cell: `<td>TITLE`}
	m, _ := site.start(t)
	o := site.options(true)
	o.URL = site.URL + "/wiki/Update"
	outcome, err := m.Setup(t.Context(), o, &listener{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Runtime().Call(t.Context(), runtime.Request{Action: "tasks." + outcome.Actions[0].Name}); err != nil {
		t.Error(err)
	}
}

func TestAMenuIsEnoughToGoOnFrom(t *testing.T) {
	site := &taskSite{cell: `<td>TITLE`}
	m, _ := site.start(t)
	if _, err := m.Setup(t.Context(), setup.Options{URL: site.URL, Name: "tasks"}, &listener{}); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{"", "/tasks"} {
		req := runtime.Request{Action: "tasks.open-page", Inputs: map[string]any{"address": address}}
		if _, err := m.Runtime().Call(t.Context(), req); err != nil {
			t.Error(err)
		}
	}
}

func TestExtendCompletesASetupThatStoppedAtItsAddress(t *testing.T) {
	site := &taskSite{cell: `<td><a href=/t/@>TITLE</a>`, isPrivate: true}
	m, _ := site.start(t)
	stopped, err := m.Setup(t.Context(), site.options(false), &listener{})
	if err != nil {
		t.Fatal(err)
	}
	e := setup.Extension{Site: "tasks", Sources: []string{site.URL + "/tasks"}, Consent: person.Consent{Yes: true}}
	extended, err := m.Extend(t.Context(), e, &listener{})
	if err != nil || !extended.Changed || !slices.Contains(site.beyond(), "/t/1") {
		t.Fatalf("got %+v, %v; the site received %q", extended, err, site.received)
	}
	installed, _ := m.Sites().Load("tasks")
	for _, action := range stopped.Actions {
		if installed.Spec.Operation(action.Name) == nil || installed.Spec.Operation(action.Name+"-2") != nil {
			t.Errorf("%s is lost or doubled in %q", action.Name, installed.Spec.OperationNames())
		}
	}
	if plan, err := m.PlanRefresh(t.Context(), "tasks", person.Consent{}, &listener{}); err != nil || plan.Changed() {
		t.Errorf("a refresh gave %+v, %v", plan, err)
	}
}
