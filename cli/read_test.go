package cli_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/itda-go/itda/cli"
)

func TestReadTakesMarkdownWhereASiteOffersIt(t *testing.T) {
	const markdown = "# Tides\n\nHigh at *noon*.\n"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Accept"), "text/markdown") {
			w.Header().Set("Content-Type", "text/markdown")
			_, _ = io.WriteString(w, markdown)
		}
	}))
	defer site.Close()

	var out bytes.Buffer
	status := cli.Run(t.Context(), cli.System{
		Args: []string{"read", site.URL}, Stdout: &out, Stderr: &out,
		Environ: []string{"ITDA_HOME=" + t.TempDir(), "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http"},
	})
	if status != 0 || out.String() != markdown {
		t.Errorf("exit %d, with %q", status, &out)
	}
}
