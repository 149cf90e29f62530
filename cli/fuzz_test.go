package cli_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/types"
)

// No command line gets a change past its approval, or ends in a fault of itda's.
func FuzzCallLine(f *testing.F) {
	f.Add("--title\nLunch\n--urgent\n--tags=1\n--tags\n2")
	f.Add("--args\n{\"title\": \"a\"}\n--fields=a,b\n--approval\nx")
	environ := []string{"ITDA_HOME=" + f.TempDir(), "ITDA_SECRET_STORE=env", "ITDA_TRANSPORT=http", "ITDA_ALLOW_LOCAL=1"}
	run := func(t testing.TB, stdin string, args ...string) (int, string) {
		var out bytes.Buffer
		exit := cli.Run(t.Context(), cli.System{Args: args, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out, Environ: environ})
		return exit, out.String()
	}
	var reached atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer site.Close()
	if exit, said := run(f, `{site: {name: a, base_url: "`+site.URL+`"}, operations: [{name: post, method: POST, path: /, effect: write,
  body: {json: {title: {required: true}, urgent: {type: bool}, tags: {type: int, list: true}}}}]}`, "add", "-"); exit != 0 {
		f.Fatal(said)
	}
	f.Fuzz(func(t *testing.T, line string) {
		exit, said := run(t, "", append([]string{"call", "a.post"}, strings.Split(line, "\n")...)...)
		if exit == 0 && !strings.Contains(line, "-h") || strings.Contains(said, "error["+string(types.Internal)) || reached.Load() {
			t.Errorf("exit %d: %s", exit, said)
		}
	})
}
