//go:build tsclient

package cli_test

import (
	"bytes"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"github.com/itda-go/itda/sites/sandbox"
)

// It needs Node, and `npm install` run in mcp/testdata/tsclient.
func TestTypeScriptClient(t *testing.T) {
	site := sandbox.New()
	server := httptest.NewServer(site)
	defer server.Close()
	environ := append(os.Environ(), "ITDA_HOME="+t.TempDir(), "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http",
		"ITDA_SECRET_STORE=env", "ITDA_SECRET__SANDBOX__DEFAULT__API_KEY="+sandbox.Key)
	run := func(input []byte, name string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Env, cmd.Stdin = environ, bytes.NewReader(input)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	run(sandbox.Spec(server.URL), "itda", "add", "-")
	run(nil, "node", "../mcp/testdata/tsclient/client.js", "itda")
	if posts := len(site.Received("POST", "/api/notices")); posts != 1 {
		t.Errorf("the site received %d posts, want 1", posts)
	}
}
