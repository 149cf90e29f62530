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

func TestNameOf(t *testing.T) {
	for disposition, want := range map[string]string{
		`attachment; filename="plan.pdf"`:                            "plan.pdf",
		`attachment; filename=Harbour plan (2).pdf`:                  "Harbour plan (2).pdf",
		`attachment; FileName = Harbour plan.pdf; size=7`:            "Harbour plan.pdf",
		`filename=plan.pdf`:                                          "plan.pdf",
		`attachment; filename=x.pdf; filename*=UTF-8''caf%C3%A9.pdf`: "café.pdf",
		`attachment; filename*=iso-8859-1'fr'caf%E9.pdf`:             "café.pdf",
		`attachment; filename*=euc-kr''%C8%B8%C0%C7.pdf`:             "회의.pdf",
		`attachment; filename*=no-such''x.pdf; filename="plan.pdf"`:  "plan.pdf",
		`attachment; filename="=?UTF-8?B?7ZqM7J2YLnBkZg==?="`:        "회의.pdf",
		`attachment; filename==?iso-8859-1?Q?caf=E9.pdf?=`:           "café.pdf",
		"attachment; filename=\"caf\xe9.pdf\"":                       "café.pdf",
		`attachment; filename="%ED%9A%8C%EC%9D%98.pdf"`:              "회의.pdf",
		`inline`: "7",
	} {
		resp := &net.Response{Header: http.Header{"Content-Disposition": {disposition}}, URL: &url.URL{Path: "/files/7"}}
		if got := files.NameOf(resp); got != want {
			t.Errorf("%s gives %q, want %q", disposition, got, want)
		}
	}
}
