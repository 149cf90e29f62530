package formcheck

import (
	"flag"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/form/formdata"
	"github.com/itda-go/itda/types/page"
)

var samples = flag.Uint64("samples", 100, "how many forms to generate")

func TestMain(m *testing.M) {
	browser.Serve()
	os.Exit(m.Run())
}

func TestSlowItdaSendsWhatABrowserSends(t *testing.T) {
	site := startSite(t)
	tab := openTab(t)
	count := *samples
	if testing.Short() {
		count /= 5
	}
	for seed := range count {
		s := generate(seed)
		address := fmt.Sprintf("%s/forms/%d?page=1", site.URL, seed)
		site.next.Store(s)
		if _, err := (proto.PageNavigate{URL: address}).Call(tab); err != nil {
			t.Fatal(err)
		}
		var want string
		select {
		case want = <-site.received:
		case <-time.After(time.Minute):
			t.Fatalf("seed %d: the browser sent nothing for\n%s", seed, s.source)
		}
		if got, err := sentByItda(s, address); got != want {
			t.Errorf("seed %d, in %s:\n%s\nitda    %q (%v)\nbrowser %q", seed, s.charset, s.source, got, err, want)
		}
	}
}

func (s *sample) contentType() string { return "text/html; charset=" + s.charset }

// body is the page, with a script that acts as the person does.
func (s *sample) body() []byte {
	script := url.PathEscape(s.script) // in ASCII, whatever the page's charset
	return []byte(formdata.Recode(s.source, s.charset) + `<script>onload = () => eval(decodeURIComponent("` + script + `"))</script>`)
}

func sentByItda(s *sample, address string) (string, error) {
	u, _ := url.Parse(address)
	p, err := page.Parse(u, s.contentType(), s.body())
	if err != nil {
		return "", err
	}
	f, err := form.Find(p, "#f")
	if err != nil {
		return "", err
	}
	if f, err = f.Fill(s.values); err != nil {
		return "", err
	}
	pressed := slices.IndexFunc(f.Buttons, func(b *form.Button) bool { return page.Attr(b.Node, "id") == "pressed" })
	if pressed < 0 {
		return "the button is not the form's", nil
	}
	submission, err := f.Submit(f.Buttons[pressed])
	if err != nil {
		return "", err
	}
	req := submission.Request()
	return describe(req.Method, req.URL, req.Header, req.Body), nil
}

// describe leaves out the two things in which requests may differ: the boundary
// between parts, and whether "*" and "~" are escaped.
func describe(method string, u *url.URL, header http.Header, body []byte) string {
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	described := fmt.Sprintf("%s %s?%s %s %s", method, u.Path, u.RawQuery, mediaType, body)
	if boundary := params["boundary"]; boundary != "" {
		described = strings.ReplaceAll(described, boundary, "boundary")
	}
	return strings.NewReplacer("%2A", "*", "%7E", "~").Replace(described)
}

// A site serves the next sample once, and reports the request that follows.
type site struct {
	*httptest.Server
	next     atomic.Pointer[sample]
	received chan string
}

func startSite(t *testing.T) *site {
	s := &site{received: make(chan string, 1)}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-Fetch-Dest") != "document" { // an icon
			return
		}
		if next := s.next.Swap(nil); next != nil {
			w.Header().Set("Content-Type", next.contentType())
			_, _ = w.Write(next.body())
			return
		}
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusNoContent)
		s.received <- describe(r.Method, r.URL, r.Header, body)
	}))
	t.Cleanup(s.Close)
	return s
}

// costly are features that each navigation pays for, and no form depends on.
const costly = browsertest.CostlyFeatures + ",BackForwardCache,RenderDocument"

func openTab(t *testing.T) chrome.Target {
	installed := browsertest.Installed(t)
	path, _ := installed.Find()
	process, err := chrome.Launch(t.Context(), chrome.Options{
		Path:    path,
		Helper:  installed.Helper,
		Dir:     t.TempDir(),
		Flags:   []string{"--lang=en-US", "--disable-ipc-flooding-protection", "--disable-features=" + costly},
		OnEvent: func(chrome.Event) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Close)
	all := process.Browser(t.Context())
	created, err := proto.TargetCreateTarget{URL: "about:blank"}.Call(all)
	if err != nil {
		t.Fatal(err)
	}
	attached, err := proto.TargetAttachToTarget{TargetID: created.TargetID, Flatten: true}.Call(all)
	if err != nil {
		t.Fatal(err)
	}
	return all.Session(attached.SessionID)
}
