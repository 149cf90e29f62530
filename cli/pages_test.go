package cli_test

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

// A draftedSite is a loopback site that setup has drafted under the name t.
type draftedSite struct {
	*testing.T
	url, home string
	stdin     string
	clock     clocktest.Clock
}

func setUpSite(t *testing.T, path string, routes map[string]http.HandlerFunc) *draftedSite {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.HandleFunc(pattern, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s := &draftedSite{T: t, url: server.URL, home: t.TempDir()}
	s.run("setup", server.URL+path, "--name", "t", "-y", "--no-record")
	return s
}

func (s *draftedSite) run(args ...string) []byte {
	s.Helper()
	var stdout, stderr bytes.Buffer
	system := cli.System{
		Args: args, Stdin: strings.NewReader(s.stdin), Stdout: &stdout, Stderr: &stderr, Clock: &s.clock,
		Environ: []string{
			"ITDA_HOME=" + s.home, "HOME=" + s.home, "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http",
			"ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=open sesame",
		},
	}
	if exit := cli.Run(s.Context(), system); exit != 0 {
		s.Fatalf("itda %q: exit %d\n%s%s\n%s", args, exit, &stdout, &stderr, s.definition())
	}
	return stdout.Bytes()
}

func (s *draftedSite) definition() string {
	yaml, _ := os.ReadFile(filepath.Join(s.home, "specs", "t", "spec.yaml"))
	return string(yaml)
}

// call runs a read, and requires each pointer into its result to hold the value after it.
func (s *draftedSite) call(command string, want ...string) jsontree.Value {
	s.Helper()
	result, err := jsontree.Parse(s.run(strings.Fields("call t." + command + " --json")...))
	if err != nil {
		s.Fatal(err)
	}
	for i := 0; i < len(want); i += 2 {
		if got := resultAt(result, want[i]); strings.ReplaceAll(got, s.url, "") != want[i+1] {
			s.Errorf("%s has %q at %s, want %q\n%s", command, got, want[i], want[i+1], s.definition())
		}
	}
	return result
}

func resultAt(v jsontree.Value, pointer string) string {
	found, _ := jsontree.Find(v, pointer)
	return jsontree.Text(found)
}

func savedPage(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		content, _ := os.ReadFile(filepath.Join("testdata", "pages", name))
		w.Header().Set("Content-Type", mime.TypeByExtension(filepath.Ext(name)))
		_, _ = w.Write(content)
	}
}

func TestAPostBackPagerIsFollowed(t *testing.T) {
	s := setUpSite(t, "/Notices.aspx", map[string]http.HandlerFunc{
		"GET /Notices.aspx": savedPage("dopostback-pager/page-1.html"),
		"POST /Notices.aspx": func(w http.ResponseWriter, r *http.Request) {
			for name, want := range map[string]string{
				"__EVENTTARGET": "ctl00$Main$Grid", "__EVENTARGUMENT": "Page$2", "ctl00$Main$btnSearch": "",
				"__VIEWSTATE": "/wEPDwUK00000000ZGQ+bWFkZS11cA==", "__EVENTVALIDATION": "/wEdAAN00000000bWFkZS11cA==",
			} {
				if r.PostFormValue(name) != want {
					http.Error(w, "Invalid postback", http.StatusInternalServerError)
					return
				}
			}
			savedPage("dopostback-pager/page-2.html")(w, r)
		},
	})
	first := s.call("list-notices", "/data/items/0/id", "101")
	s.call("list-notices --next "+resultAt(first, "/meta/next"), "/data/items/5/id", "112", "/meta/next", "", "/meta/incomplete", "")
}

func TestAFeedSurvivesABareAmpersand(t *testing.T) {
	var feed atomic.Value
	feed.Store("good.xml")
	s := setUpSite(t, "/feed.xml", map[string]http.HandlerFunc{
		"/feed.xml": func(w http.ResponseWriter, r *http.Request) {
			savedPage(fmt.Sprint("feed-bare-ampersand/", feed.Load()))(w, r)
		},
	})
	feed.Store("ampersand.xml")
	s.call("get-feed", "/data/items/1/title", "R&D moves to the third floor", "/data/items/2/link", "/news/3")
}

func TestASessionInLinksIsDropped(t *testing.T) {
	const session = "5F3A9C0E7B1D42688C0DE11AB7E40000"
	s := setUpSite(t, "/board/list.do;jsessionid="+session, map[string]http.HandlerFunc{
		"/board/list.do":                       savedPage("jsessionid-links/list.html"),
		"/board/list.do;jsessionid=" + session: savedPage("jsessionid-links/list.html"),
		"/board/view.do":                       savedPage("jsessionid-links/view.html"),
	})
	s.call("list-board", "/data/items/1/link", "/board/view.do?id=102", "/data/items/1/id", "102")
	s.call("get-post --id 101", "/data/headline", "Boiler inspection on Friday")
	stored, _ := filepath.Glob(filepath.Join(s.home, "specs", "t", "*"))
	for _, path := range append(stored, filepath.Join(s.home, "audit.jsonl")) {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(session)) {
			t.Errorf("%s holds the session", filepath.Base(path))
		}
	}
}

func TestAFrontPageThatRefreshesIsFollowed(t *testing.T) {
	s := setUpSite(t, "/", map[string]http.HandlerFunc{
		"/{$}":                savedPage("meta-refresh/index.html"),
		"/portal/notices.asp": savedPage("meta-refresh/notices.html"),
	})
	s.call("list-notices", "/data/items/5/title", "Fire drill in the east wing")
}

func TestRecordsThatAClickOpensHaveLinks(t *testing.T) {
	s := setUpSite(t, "/partners", map[string]http.HandlerFunc{
		"/partners": savedPage("script-links/partners.html"),
		"/partners/{id}": func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, "<html><h1>Partner %s</h1><div class=text><p>It has depot <b>%[1]s</b>, by the pier.", r.PathValue("id"))
		},
	})
	s.call("list-partners", "/data/items/1/link", "/partners/102", "/data/items/1/id", "102")
	s.call("get-partner --id 104", "/data/headline", "Partner 104", "/data/body", "It has depot **104**, by the pier.")
}

func TestCellsStayInTheirColumns(t *testing.T) {
	s := setUpSite(t, "/staff", map[string]http.HandlerFunc{"/staff": savedPage("table-rowspan/staff.html")})
	s.call("list-staff",
		"/data/items/1", `{"department":"Finance","name":"Bo Heron","role":"Payroll clerk","extension":"2102"}`,
		"/data/items/5/name", "Fay Wren")
}

func TestSetupLearnsASearchAndItsTotals(t *testing.T) {
	const pageSize, notices = 4, 7
	s := setUpSite(t, "/notices", map[string]http.HandlerFunc{"/notices": func(w http.ResponseWriter, r *http.Request) {
		page := "<html><form><input name=q><button>Search</button></form>"
		first, last, pager := 1, pageSize, "<p class=pages>1 / 2 <a rel=next href=?page=2>Next</a>"
		if r.FormValue("page") == "2" {
			first, last, pager = pageSize+1, notices, "<p class=pages>2 / 2"
		}
		switch r.FormValue("q") {
		case "":
		case "harbour":
			page += "<p class=found>Found 7</p>"
		default:
			_, _ = fmt.Fprint(w, page, "<p>Tomt på hyllan.")
			return
		}
		page += "<ul class=notices>"
		for id := first; id <= last; id++ {
			page += fmt.Sprintf("<li><a href=/n/%d>Harbour notice %[1]d</a> 2026-11-01", id)
		}
		_, _ = fmt.Fprint(w, page, "</ul>", pager)
	}})
	s.call("list-notices --q harbour", "/meta/total", "7")
	s.call("list-notices --q nothing", "/data/items", "[]", "/meta/next", "")
	first := s.call("list-notices", "/meta/total", "")
	s.call("list-notices --next "+resultAt(first, "/meta/next"), "/meta/total", "7", "/meta/next", "")
}

func TestSetupShowsNoGapThatOrdinaryUseCloses(t *testing.T) {
	s := setUpSite(t, "/board", map[string]http.HandlerFunc{
		"GET /board": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, `<!doctype html><h1>Notices</h1><ul>`)
			for id := 1; id <= 5; id++ {
				_, _ = fmt.Fprintf(w, `<li><a href=/board/%d>Harbour notice number %d</a> 2026-11-01`, id, id)
			}
			_, _ = fmt.Fprint(w, `</ul><form method=post action=/board><input name=title>
				<textarea name=body></textarea><button>Post</button></form>`)
		},
		"GET /board/{id}": func(w http.ResponseWriter, r *http.Request) {
			id, _ := strconv.Atoi(r.PathValue("id"))
			_, _ = fmt.Fprintf(w, `<!doctype html><h1>Harbour notice number %d</h1><p>Pier %d is shut.`, id, id)
		},
	})
	outcome, _ := jsontree.Parse(s.run("setup", s.url+"/board", "--name", "u", "-y", "--no-record", "--json"))
	if gaps := resultAt(outcome, "/gaps"); gaps != "[]" {
		t.Errorf("the gaps are %q in %s", gaps, jsontree.Text(outcome))
	}
	found := string(s.run("fsck", "u", "--json"))
	for _, rule := range []string{"read_needs_input", "endpoint_untried"} {
		if !strings.Contains(found, rule) {
			t.Errorf("fsck lacks %s: %s", rule, found)
		}
	}
}
