package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// A mockSite gives one answer, and writes down the requests that get it.
type mockSite struct {
	mu       sync.Mutex
	method   string   // another gets a 404, as a change's confirm read does
	present  string   // if set, a GET gets this in place of that 404
	answer   []string // header lines, then the body
	received []string
	header   http.Header
}

func (m *mockSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r.Method == http.MethodGet && m.present != "" {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, m.present)
		return
	}
	if r.Method != m.method {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	query, _ := url.QueryUnescape(r.URL.RawQuery)
	target := strings.TrimSuffix(r.URL.EscapedPath()+"?"+query, "?")
	m.received, m.header = append(m.received, strings.TrimSpace(fmt.Sprintf("> %s %s %s", r.Method, target, body))), r.Header
	w.Header().Set("Content-Type", "application/json")
	last, status := len(m.answer)-1, http.StatusOK
	for _, line := range m.answer[:last] {
		name, value, _ := strings.Cut(line, ": ")
		if name == "Status" {
			status, _ = strconv.Atoi(value)
		} else {
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(status)
	fmt.Fprint(w, m.answer[last])
}

// newMockRig installs a shipped definition for a mock under the path /sub.
func newMockRig(t *testing.T, name string) (*siteRig, *mockSite) {
	mock := &mockSite{}
	server := httptest.NewServer(mock)
	t.Cleanup(server.Close)
	return newSiteRig(t, shipped(t, name, server.URL+"/sub")), mock
}

// exchange makes one call, and returns the requests that it sent.
func (m *mockSite) exchange(r *siteRig, call string, answer ...string) ([]string, *runtime.Result, error) {
	action, _, _ := strings.Cut(call, " ")
	m.mu.Lock()
	m.method, m.answer, m.received = r.spec.Operation(action).Method, answer, nil
	m.mu.Unlock()
	result, err := r.try(call, "")
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.received, result, err
}

// TestMockedSites plays the transcripts in testdata/sites, which stand in for the
// software that the lab does not run. In each paragraph, $ is a call and < the
// mock's answer; > is what the mock must receive and = what the caller must get.
// A change that reads its record first has that record after ~.
// With ITDA_UPDATE=1 it rewrites the last two, for review.
func TestMockedSites(t *testing.T) {
	for name, credential := range map[string]string{
		"gitlab": "Private-Token: KEY", "jira": "Authorization: KEY", "confluence": "Authorization: KEY", "discourse": "User-Api-Key: KEY",
		"github": "Authorization: Bearer KEY", "npm": "Authorization: Bearer KEY", "pypi": "Authorization: ", "crates-io": "Authorization: ",
		"jira-cloud":       "Authorization: Basic a2V5LWZvci10aGUtbW9jaw==",
		"confluence-cloud": "Authorization: Basic a2V5LWZvci10aGUtbW9jaw==",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join("testdata", "sites", name+".txt")
			transcript, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			r, mock := newMockRig(t, name)
			r.secret = "key-for-the-mock"
			header, value, _ := strings.Cut(strings.Replace(credential, "KEY", r.secret, 1), ": ")
			var played []string
			for want := range strings.SplitSeq(strings.TrimSpace(string(transcript)), "\n\n") {
				got := mock.play(r, want)
				if played = append(played, got); got != want && os.Getenv("ITDA_UPDATE") == "" {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
				if sent := mock.header.Get(header); sent != value {
					t.Errorf("%s\nwas sent with %s: %q", got, header, sent)
				}
			}
			r.requireEveryActionCalled()
			if os.Getenv("ITDA_UPDATE") != "" {
				if err := os.WriteFile(file, []byte(strings.Join(played, "\n\n")+"\n"), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// play runs one paragraph of a transcript, and returns it as it went.
func (m *mockSite) play(r *siteRig, paragraph string) string {
	lines := strings.Split(paragraph, "\n")
	given := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line[0] != '<' })
	var answer []string
	for _, line := range given {
		answer = append(answer, strings.TrimSpace(line[1:]))
	}
	head, present := lines[:1], ""
	if record, ok := strings.CutPrefix(lines[1], "~ "); ok {
		head, present = lines[:2], record
	}
	m.mu.Lock()
	m.present = present
	m.mu.Unlock()
	sent, result, err := m.exchange(r, lines[0][len("$ "):], answer...)
	return strings.Join(slices.Concat(head, sent, given, []string{"= " + transcribe(result, err)}), "\n")
}

func transcribe(result *runtime.Result, err error) string {
	switch {
	case err != nil:
		return string(types.CodeOf(err))
	case result.File != nil:
		return fmt.Sprintf("a file of %d bytes", result.File.Bytes)
	}
	line := string(jsontree.Encode(result.Data))
	if result.Meta.Total != nil {
		line += fmt.Sprintf(" of %d", *result.Meta.Total)
	}
	if result.Meta.Next != "" {
		line += " and more"
	}
	return line
}

// A private Gitea or MediaWiki answers 403 to whoever has not signed in.
func TestAnAnonymousRefusalPointsAtLogin(t *testing.T) {
	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer private.Close()
	r := newSiteRig(t, shipped(t, "gitea", private.URL))
	for secret, want := range map[string]bool{"": true, "key-for-the-mock": false} {
		r.secret = secret
		_, err := r.try("list-repos", "")
		if e := types.AsError(err); e.Code != types.APIDenied || strings.Contains(e.Remedy, "itda login gitea") != want {
			t.Errorf("with the key %q: %s, %s", secret, e.Code, e.Remedy)
		}
	}
}

func TestDiscourseTakesBothKindsOfKey(t *testing.T) {
	for header, key := range map[string]string{"Api-Key": strings.Repeat("0a", 32), "User-Api-Key": strings.Repeat("0a", 16)} {
		r, mock := newMockRig(t, "discourse")
		r.secret = key
		_, _, err := mock.exchange(r, "whoami", `{"current_user":{"username":"mina"}}`)
		if sent := mock.header.Get("Api-Key") + mock.header.Get("User-Api-Key"); err != nil || sent != key || mock.header.Get(header) != key {
			t.Errorf("a key for %s is sent as %v (%v)", header, mock.header, err)
		}
	}
}

func TestNPMReadsAPackageOfManyVersions(t *testing.T) {
	r, mock := newMockRig(t, "npm")
	document := `{"name":"tide","readme":"# Tide","versions":{"1.0.0":{"version":"1.0.0","x":"` + strings.Repeat("a ", net.MaxAnswer/2) + `"}}}`
	_, result, err := mock.exchange(r, `list-versions {"name":"tide"}`, document)
	if got := transcribe(result, err); got != `{"name":"tide","versions":["1.0.0"]}` {
		t.Errorf("got %s", got)
	}
	if accept := mock.header.Get("Accept"); !strings.HasPrefix(accept, "application/vnd.npm.install-v1+json") {
		t.Errorf("it asks for %s", accept)
	}
}

func TestGitHubsRefusalsSayWhatHappened(t *testing.T) {
	const repo = ` {"owner":"mina","repo":"pier",`
	for _, tt := range []struct {
		call, want string
		answer     []string
	}{
		{"get-file" + repo + `"path":"docs"}`, "is a folder", []string{`[{"type":"file","path":"docs/tide.md"}]`}},
		{
			"add-comment" + repo + `"number":7,"body":"Seen."}`, "has been renamed",
			[]string{"Status: 307", "Location: /sub/repositories/42/issues/7/comments", "{}"},
		},
		{"get-issue" + repo + `"number":7}`, "nothing at that address", []string{"Status: 410", `{"message":"This issue was deleted"}`}},
	} {
		r, mock := newMockRig(t, "github")
		r.secret = "key-for-the-mock"
		if _, _, err := mock.exchange(r, tt.call, tt.answer...); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v", tt.call, err)
		}
	}
}
