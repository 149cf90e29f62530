package cli_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func templateNames() []string { return append(sites.TemplateNames(), "confluence-cloud", "jira-cloud") }

// shipped returns a template or a ready-made definition for a site at base.
func shipped(t *testing.T, name, base string) []byte {
	t.Helper()
	definition, err := sites.ReadyMade(name, base)
	if slices.Contains(templateNames(), name) {
		definition, err = sites.Fill(name, spec.Site{Name: name, BaseURL: base})
	}
	if err != nil {
		t.Fatal(err)
	}
	return definition
}

func mustLoad(t *testing.T, definition []byte) *spec.Spec {
	t.Helper()
	s, err := policy.Load(definition)
	if err != nil {
		t.Fatal(err, types.AsError(err).Issues)
	}
	return s
}

// A siteRig runs one definition in a data directory of its own.
type siteRig struct {
	*testing.T
	*runtime.Runtime
	spec   *spec.Spec
	secret string // the key or session; "" is anonymous
	called map[string]bool
}

func newSiteRig(t *testing.T, definition []byte) *siteRig {
	t.Helper()
	r := &siteRig{T: t, spec: mustLoad(t, definition), called: map[string]bool{}}
	secrets := vault.Config{Store: vault.StoreEnv, Getenv: func(string) string { return r.secret }}
	home := t.TempDir()
	var err error
	r.Runtime, err = runtime.Open(runtime.Config{Home: home, AllowLocal: true, DirectOnly: true, Clock: &clocktest.Clock{}, Secrets: secrets})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	dir := filepath.Join(home, "specs", r.spec.Site.Name)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "spec.yaml"), definition, 0o600)); err != nil {
		t.Fatal(err)
	}
	return r
}

// try makes a call written as `action {"input": 1}`, and approves it if it is
// declared a change.
func (r *siteRig) try(call, next string) (*runtime.Result, error) {
	r.Helper()
	action, args, _ := strings.Cut(call, " ")
	req := runtime.Request{Action: r.spec.Site.Name + "." + action, Next: next}
	if err := json.Unmarshal([]byte(cmp.Or(args, "{}")), &req.Inputs); err != nil {
		r.Fatal(call, err)
	}
	r.called[action] = true
	result, err := r.Call(r.Context(), req)
	if types.CodeOf(err) != types.ApprovalRequired || r.spec.Operation(action).Effect != types.Write {
		return result, err
	}
	req.Approval = types.AsError(err).Approval
	if _, err := r.Decide(r.Context(), req.Approval, true); err != nil {
		r.Fatal(err)
	}
	return r.Call(r.Context(), req)
}

func (r *siteRig) requireEveryActionCalled() {
	r.Helper()
	for _, name := range r.spec.OperationNames() {
		if !r.called[name] {
			r.Errorf("nothing calls %s", name)
		}
	}
}

func TestShippedDefinitions(t *testing.T) {
	all := map[string][]byte{
		"sandbox":                    sandbox.Spec(sandbox.Address),
		"wordpress with plain links": shipped(t, "wordpress", "https://corp.example/?rest_route=/"),
	}
	for _, name := range slices.Concat(templateNames(), sites.ReadyMadeNames()) {
		all[name] = shipped(t, name, "https://corp.example")
	}
	for name, definition := range all {
		t.Run(name, func(t *testing.T) {
			s := mustLoad(t, definition)
			for i := range s.Operations {
				checkShippedAction(t, s, &s.Operations[i])
			}
			if name != "sandbox" && s.Defaults.UserAgent != spec.AgentItda {
				t.Error("its requests do not name itda")
			}
		})
	}
}

func checkShippedAction(t *testing.T, s *spec.Spec, op *spec.Operation) {
	if verdict := policy.ClassifyAction(op); verdict.Effect != op.Effect {
		t.Errorf("%s is declared a %s, but %s", op.Name, op.Effect, verdict.Reason)
	}
	if op.Desc == "" || len(op.Desc) > 120 || op.Evidence == "" {
		t.Errorf("%s needs a short desc and evidence", op.Name)
	}
	if op.Effect == types.Read && op.Format() == "" {
		t.Errorf("%s declares no response", op.Name)
	}
	if a := s.AuthOf(op); op.Effect == types.Write && (a == nil || a.Optional) {
		t.Errorf("%s could change the site anonymously", op.Name)
	}
	verb, _, _ := strings.Cut(op.Name, "-")
	overwrites := op.Method == "PUT" || op.Method == "PATCH" || slices.Contains([]string{"edit", "update", "move"}, verb)
	if overwrites && !op.LooksFirst() {
		t.Errorf("%s overwrites what it has not read", op.Name)
	}
	if op.Confirm != nil {
		checkModelHas(t, s, op.Confirm.Read, path.Base(op.Confirm.Match.Pointer))
	}
	if op.Current != nil {
		for _, value := range op.Current.Values {
			checkModelHas(t, s, op.Current.Read, path.Base(value.Value))
		}
	}
}

func checkModelHas(t *testing.T, s *spec.Spec, read, field string) {
	model := s.Model(s.Operation(read).Model)
	if model != nil && !slices.ContainsFunc(model.Fields, func(f spec.ModelField) bool { return f.Name == field }) {
		t.Errorf("a change looks for %s in %s, whose model %s lacks it", field, read, model.Name)
	}
}

func TestTemplatesAreAlike(t *testing.T) {
	sharedInputs := map[string][]string{
		"search": {"q"}, "create-issue": {"title", "body"}, "get-page": {"title"}, "edit-page": {"title", "text"},
	}
	for _, name := range templateNames() {
		t.Run(name, func(t *testing.T) {
			s := mustLoad(t, shipped(t, name, "https://corp.example"))
			var reads, public int
			for i := range s.Operations {
				op := &s.Operations[i]
				if op.Effect == types.Read {
					reads++
					if op.RequiredInputs() == nil && s.AuthOf(op).Optional && op.Name != "whoami" {
						public++
					}
				}
				if !strings.Contains(op.Evidence, "https://") || op.Format() == spec.FormatJSON && op.Model == "" {
					t.Errorf("%s needs a link to its documentation, and a model", op.Name)
				}
				for _, input := range sharedInputs[op.Name] {
					if !slices.ContainsFunc(op.CallerInputs(), func(in spec.Input) bool { return in.Name == input }) {
						t.Errorf("%s does not take %s", op.Name, input)
					}
				}
			}
			if changes := len(s.Operations) - reads; reads < 8 || reads > 18 || changes > 7 || public < 2 {
				t.Errorf("%d reads, %d of which need neither input nor key, and %d changes", reads, public, changes)
			}
			if got := s.Operation("search").RequiredInputs(); !slices.Equal(got, []string{"q"}) {
				t.Errorf("search needs %v", got)
			}
			if s.AuthOf(s.Operation("whoami")).Verify != "whoami" || sites.KeyHelp(name, s.Site.BaseURL) == "" {
				t.Error("it does not say how to get a key and how to verify one")
			}
		})
	}
}

// A search's text must not end its string in JQL or CQL.
func TestSearchTextStaysText(t *testing.T) {
	for name, want := range map[string]string{
		"jira":       `text ~ "a\\\" or project = 비밀 {{q}}\n" order by updated desc`,
		"confluence": `type in (page, blogpost) and text ~ "a\\\" or project = 비밀 {{q}}\n"`,
	} {
		s := mustLoad(t, shipped(t, name, "https://corp.example"))
		given := jsontree.Object{{Key: "q", Value: jsontree.String("a\\\" or project = 비밀 {{q}}\n")}}
		req, err := s.Render(spec.Values{Op: s.Operation("search"), Given: given})
		if err != nil {
			t.Fatal(err)
		}
		if query := req.URL.Query(); query.Get("jql")+query.Get("cql") != want || query.Has("q") {
			t.Errorf("%s is sent %v", name, query)
		}
	}
}
