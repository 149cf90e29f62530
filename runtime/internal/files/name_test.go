package files_test

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types/text"
)

// Whatever a site calls a file, its name is visible, fits a disk and stays in its folder.
func FuzzName(f *testing.F) {
	f.Add(`attachment; filename="..\\..\\.bashrc"`, "/a")
	f.Add("attachment; filename=\xc8\xb8\xc0\xc7%2F.pdf", "/")
	f.Add("", "/"+strings.Repeat("회", 300)+".pdf")
	f.Fuzz(func(t *testing.T, disposition, path string) {
		header := http.Header{"Content-Disposition": {disposition}, "Content-Type": {"application/pdf; charset=euc-kr"}}
		name := files.SafeName(files.NameOf(&net.Response{Header: header, URL: &url.URL{Path: path}}), "application/pdf")
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || strings.ContainsAny(name[:1], ".-") || len(name) > 240 || name != text.Printable(name) {
			t.Errorf("the name is %q", name)
		}
	})
}
