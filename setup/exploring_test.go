package setup_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
)

const titleCell = `<td><a href="/t/@">TITLE</a>`

func TestAnAnonymousWalkObeysRobots(t *testing.T) {
	site := &taskSite{cell: titleCell, robots: "User-agent: *\nDisallow: /t/\nDisallow: /b\n"}
	m, _ := site.start(t)
	o := site.options(true)
	o.URL = site.URL
	if _, err := m.Setup(t.Context(), o, &listener{}); err != nil {
		t.Fatal(err)
	}
	if opened := site.beyond(); !slices.Equal(opened, []string{"/", "/a"}) {
		t.Errorf("the site received %q", opened)
	}
	installed, _ := m.Sites().Load("tasks")
	if said := installed.Spec.Site.Robots; !strings.HasPrefix(said, "disallows get-task (read on ") {
		t.Errorf("site.robots is %q", said)
	}
}

func TestAFrontAddressThatOnlyLeadsToTheSignInIsOpenedOnce(t *testing.T) {
	site := &taskSite{cell: titleCell, isPrivate: true}
	m, _ := site.start(t)
	o := site.options(true)
	o.URL = site.URL
	if _, err := m.Setup(t.Context(), o, &listener{}); err != nil {
		t.Fatal(err)
	}
	if _, err := m.PlanRefresh(t.Context(), "tasks", o.Consent, &listener{}); err != nil {
		t.Fatal(err)
	}
	if opened := site.beyond(); slices.Contains(opened[1:], "/") || !slices.Contains(opened, "/t/1") {
		t.Errorf("the site received %q", opened)
	}
}

func TestASearchByPOSTIsKeptOnlyIfWordsNarrowIt(t *testing.T) {
	for button, isKept := range map[string]bool{`<button name=go>Search</button>`: true, `<button>Search</button>`: false} {
		site := &taskSite{cell: titleCell, search: `<form method=post><input name=q>` + button + `</form>`}
		m, _ := site.start(t)
		if _, err := m.Setup(t.Context(), site.options(true), &listener{}); err != nil {
			t.Fatal(err)
		}
		installed, _ := m.Sites().Load("tasks")
		if (installed.Spec.Operation("search-tasks") != nil) != isKept {
			t.Errorf("with %s:\n%s", button, installed.Spec.YAML())
		}
	}
}

// An interrupter presses Ctrl-C as soon as a walk begins, and gives one answer to every question.
type interrupter struct {
	listener
	answer bool
}

func (i *interrupter) UntilInterrupt(ctx context.Context) (context.Context, func()) {
	step, cancel := context.WithCancel(ctx)
	cancel()
	return step, cancel
}

func (i *interrupter) Confirm(context.Context, string, bool) (bool, error) { return i.answer, nil }
func (i *interrupter) Ask(context.Context, string) (string, error)         { return "", nil }
func (i *interrupter) Enter(context.Context) <-chan struct{}               { return nil }

func TestAnInterruptedWalkOffersToKeepWhatItFound(t *testing.T) {
	for keeps, want := range map[bool]types.Code{true: types.OK, false: types.Declined} {
		site := &taskSite{cell: titleCell}
		m, _ := site.start(t)
		_, err := m.Setup(t.Context(), site.options(true), &interrupter{answer: keeps})
		if types.CodeOf(err) != want || m.Sites().Has("tasks") != keeps || len(site.beyond()) > 0 {
			t.Errorf("keeping %t: %v, after %q", keeps, err, site.beyond())
		}
	}
}
