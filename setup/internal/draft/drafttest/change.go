package drafttest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/spec"
)

// Change calls a drafted change with the JSON object args, approves it, and returns
// the method, address and body that the site received. The site serves pages by
// their path and query, and answers anything else with a redirect to its front page.
func Change(t *testing.T, s *spec.Spec, action, args string, pages map[string]string) string {
	t.Helper()
	var received []string
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, isPage := pages[r.RequestURI]; r.Method == http.MethodGet && (isPage || r.RequestURI == "/") {
			_, _ = io.WriteString(w, "<!doctype html>"+page)
			return
		}
		body, _ := io.ReadAll(r.Body)
		received = append(received, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)))
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}))
	defer site.Close()
	rt := install(t, s, site.URL)
	req := runtime.Request{Action: s.Site.Name + "." + action}
	if err := json.Unmarshal([]byte(args), &req.Inputs); err != nil {
		t.Fatal(err)
	}
	_, err := rt.Call(t.Context(), req)
	if types.CodeOf(err) != types.ApprovalRequired || received != nil {
		t.Fatalf("%s gives %v and sends %q, want it to wait for an approval\n%s", action, err, received, s.YAML())
	}
	req.Approval = types.AsError(err).Approval
	if _, err := rt.Decide(t.Context(), req.Approval, true); err != nil {
		t.Fatal(err)
	}
	if _, err := rt.Call(t.Context(), req); err != nil {
		t.Errorf("%s: %v", action, err)
	}
	site.Close() // which waits for its handler
	return strings.Join(received, "\n")
}

// install opens a runtime that has s at another address, and without a sign-in.
func install(t *testing.T, s *spec.Spec, baseURL string) *runtime.Runtime {
	t.Helper()
	moved := s.Without()
	moved.Site.BaseURL, moved.Auth = baseURL, nil
	for i := range moved.Operations {
		moved.Operations[i].Auth = ""
	}
	home := t.TempDir()
	dir := filepath.Join(home, "specs", s.Site.Name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "spec.yaml"), moved.YAML(), 0o600); err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.Open(runtime.Config{Home: home, AllowLocal: true, Clock: &clocktest.Clock{}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	return rt
}
