package webpage_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

func TestADraftRecordsItsPagesEncoding(t *testing.T) {
	const eucKR = "\xc7\xd1\xb1\xdb"
	u, _ := url.Parse("https://example.com/notes")
	for _, c := range []struct{ contentType, meta, title, want string }{
		{"text/html", `<meta charset="EUC-KR">`, eucKR, "euc-kr"},
		{"text/html", `<meta http-equiv="Content-Type" content="text/html; charset=ks_c_5601-1987">`, eucKR, "euc-kr"},
		{"text/html", "", "한글", "utf-8"},
		{"text/html; charset=utf-8", `<meta charset="EUC-KR">`, "한글", ""},
	} {
		body := "<head><!--" + strings.Repeat("-x", 600) + "-->" + c.meta + "<title>" + c.title + "</title></head><ul>" +
			strings.Repeat(`<li><a href="/notes/1">A note on `+c.title+`</a>`, 8)
		answer := extract.New(u, http.Header{"Content-Type": {c.contentType}}, []byte(body))
		d, err := webpage.Draft([]*extract.Answer{answer}, draft.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Spec.Operations[0].Response.Charset; got != c.want || d.Spec.Site.Title != "한글" {
			t.Errorf("%s %s gives the charset %q and the title %q", c.contentType, c.meta, got, d.Spec.Site.Title)
		}
	}
}
