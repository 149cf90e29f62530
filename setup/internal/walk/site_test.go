package walk_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/walk"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// A fakeSite answers from a function, and keeps what it was asked.
type fakeSite struct {
	menu   string
	answer func(path string, query url.Values) string // the content, or "" if there is none
	asked  []string
}

func (s *fakeSite) open(_ context.Context, l explore.Lead) (*net.Response, error) {
	s.asked = append(s.asked, l.URL.RequestURI())
	content := s.answer(l.URL.Path, l.URL.Query())
	if content == "" {
		return nil, types.Errorf(types.NotFound, "no such page")
	}
	body := "<title>Harbour</title><nav>" + s.menu + "</nav><main>" + content + "</main>"
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
	return &net.Response{URL: l.URL, Status: http.StatusOK, Header: header, Body: []byte(body)}, nil
}

func (s *fakeSite) newWalk(t *testing.T, start string, entry webpage.Entry) *walk.Walk {
	t.Helper()
	u, _ := url.Parse("https://example.com" + start)
	first, err := s.open(t.Context(), explore.Lead{URL: u})
	if err != nil {
		t.Fatal(err)
	}
	w := walk.New([]*extract.Answer{extract.New(u, first.Header, first.Body)}, entry)
	w.Open = s.open
	return w
}

// draft walks the site from its front page, and returns the definition.
func (s *fakeSite) draft(t *testing.T) *spec.Spec {
	t.Helper()
	found, _ := s.newWalk(t, "/", webpage.Front).Run(t.Context())
	return draftOf(t, found)
}

func draftOf(t *testing.T, found *webpage.Site) *spec.Spec {
	t.Helper()
	d, err := webpage.DraftSite(found, draft.Options{})
	if err == nil {
		_, err = d.Finish()
	}
	if err != nil {
		t.Fatal(err)
	}
	return d.Spec
}

func wantActions(t *testing.T, s *spec.Spec, want string) {
	t.Helper()
	var names []string
	for _, op := range s.Operations {
		names = append(names, op.Name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("got the actions %s\nwant %s\n%s", got, want, s.YAML())
	}
}

// wantIn requires each of parts in the text of an action.
func wantIn(t *testing.T, s *spec.Spec, action string, parts ...string) {
	t.Helper()
	text := string(s.Operation(action).YAML())
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %s:\n%s", action, part, text)
		}
	}
}

func (s *fakeSite) wantNeverAsked(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if slices.ContainsFunc(s.asked, func(asked string) bool { return strings.Contains(asked, part) }) {
			t.Errorf("%s was opened: %q", part, s.asked)
		}
	}
}

// table lists the page of 30 records that query asks for. In row, @ stands for a
// record's number and TITLE for its title.
func table(noun, row string, query url.Values) string {
	const pageSize, total = 10, 30
	if words := query.Get("q"); words != "" && words != "harbour" {
		return "<p>No " + noun + " found.</p>"
	}
	page, _ := strconv.Atoi(query.Get("page"))
	var b strings.Builder
	fmt.Fprintf(&b, "<table><thead><tr><th>%s<th>State<th></thead>", noun)
	for n := max(page-1, 0)*pageSize + 1; n <= min(max(page, 1)*pageSize, total); n++ {
		b.WriteString("<tr>" + strings.NewReplacer("@", strconv.Itoa(n), "TITLE", title(strconv.Itoa(n))).Replace(row))
	}
	return b.String() + "</table>"
}

func title(id string) string { return "Harbour note " + id }

func recordForm(action, name string) string {
	return `<form method=post action="` + action + `"><input type=hidden name=csrf_token value=9f8e7d6c5b4a3f2e>
		<label>Name <input name=name value="` + name + `"></label><textarea name=notes></textarea><button>Save</button></form>`
}

func recordPage(id, links string) string {
	return "<h1>" + title(id) + "</h1><dl><dt>Owner<dd>Crew " + id + "</dl>" + links
}
