package setup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
)

func TestAnAPIIsExploredFromItsIndex(t *testing.T) {
	const ship = `{"id": 7, "name": "Arctic Tern", "berth": "North", "created_at": "2026-11-02T10:00:00Z"}`
	for name, c := range map[string]struct {
		index, allowed string
		want           []string
	}{
		"that allows changes": {`{"ships": "/ships/"}`, "GET, POST, PATCH", []string{"create-ship", "get-ship", "list-ships", "update-ship"}},
		"that does not":       {`{"ships": "/ships/", "docs": "https://docs.example/", "sync": "/act", "delete_ships": "/act"}`, "GET", []string{"get-ship", "list-ships"}},
		"in HAL":              {`{"_links": {"ships": {"href": "/ships/{?page}"}}}`, "", []string{"get-ship", "list-ships"}},
		"that is a record":    {`{"name": "Fleet", "ships": "/ships/"}`, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			answers := map[string]string{
				"/": c.index, "/ships/7/": ship, "/ships/": `[` + ship + `, {"id": 8, "name": "Grey Petrel"}, {"id": 9, "name": "Great Skua"}]`,
			}
			api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet || r.URL.Path == "/act" {
					t.Errorf("the site received %s %s", r.Method, r.URL)
				}
				if answers[r.URL.Path] == "" {
					http.NotFound(w, r)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				w.Header().Set("Allow", c.allowed)
				_, _ = fmt.Fprint(w, answers[r.URL.Path])
			}))
			defer api.Close()
			m, _ := (&taskSite{}).start(t)
			o := setup.Options{URL: api.URL, Name: "fleet", Window: setup.Never, Consent: person.Consent{Yes: true}}
			if _, err := m.Setup(t.Context(), o, &listener{}); err != nil {
				t.Fatal(err)
			}
			installed, _ := m.Sites().Load("fleet")
			var got []string
			for _, op := range installed.Spec.Operations {
				if strings.Contains(op.Name, "-ship") {
					got = append(got, op.Name)
				}
				if _, stamp := op.Input("created_at"); op.Body != nil && stamp != nil {
					t.Errorf("%s takes what the site sets itself", op.Name)
				}
			}
			if slices.Sort(got); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheAddressMayBeThatOfAnOpenAPIDocument(t *testing.T) {
	answers := map[string]string{
		"/docs/fleet.json": `{"openapi": "3.0.3", "info": {"title": "Fleet"}, "paths": {"/ships": {"get": {"operationId": "listShips"}}}}`,
		"/ships":           `[{"id": 7, "name": "Arctic Tern"}]`,
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, answers[r.URL.Path])
	}))
	defer api.Close()
	m, _ := (&taskSite{}).start(t)
	o := setup.Options{URL: api.URL + "/docs/fleet.json", Name: "fleet", Window: setup.Never, Consent: person.Consent{Yes: true}}
	if _, err := m.Setup(t.Context(), o, &listener{}); err != nil {
		t.Fatal(err)
	}
	installed, _ := m.Sites().Load("fleet")
	if got := installed.Spec.OperationNames(); !slices.Equal(got, []string{"list-ships"}) {
		t.Errorf("got %q", got)
	}
	if _, err := m.PlanRefresh(t.Context(), "fleet", o.Consent, &listener{}); err != nil {
		t.Error(err)
	}
}
