package prepare_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/preparetest"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
)

const listSeeds = `{name: list-seeds, path: /api/v2/seeds, effect: read, query: {q: {}}}`

func redirectTo(target string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) }
}

func challenge(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cf-Mitigated", "challenge")
	w.WriteHeader(http.StatusForbidden)
}

func TestReadsStayWithTheSiteAndItsDocs(t *testing.T) {
	site, docs, other := preparetest.Empty(t), preparetest.Empty(t), preparetest.Empty(t)
	site.Serve("/{$}", "text/html", `<title>Home</title><a href="`+docs.URL+`/guide">API docs</a> <a href="`+other.URL+`/shop">Our friends</a>
		<div class="comment"><a href="`+other.URL+`/docs">API docs</a></div><script src="`+other.URL+`/app.js"></script>`)
	site.HandleFunc("/away", redirectTo(other.URL+"/"))
	site.HandleFunc("/manual", redirectTo(docs.URL+"/more"))
	docs.Serve("/", "text/html", `<title>Guide</title><a href="`+other.URL+`/docs">Developer docs</a><p>GET /api/things</p>`)
	a, r := reconDone(t, site)
	same(t, "routes", routes(r), "GET /api/things")

	a.must(prepare.Call{Op: prepare.Recon, Bundles: true})
	a.must(prepare.Call{Op: prepare.Read, URL: "/manual"})
	a.refused(prepare.Call{Op: prepare.Read, URL: "/away"}, types.UnsafeTarget)
	a.env["ITDA_SECRET__SEEDS__DEFAULT__SESSION"] = preparetest.SessionCookie
	a.quietly(func() {
		a.refused(prepare.Call{Op: prepare.Read, URL: other.URL + "/docs"}, types.UnsafeTarget)
		a.refused(prepare.Call{Op: prepare.Session, Path: docs.URL + "/guide"}, types.UnsafeTarget)
		a.refused(prepare.Call{Op: prepare.Read, URL: "/things/7/delete"}, types.BadURL)
		a.refused(prepare.Call{Op: prepare.Read, URL: "/things/{id}"}, types.BadURL)
		a.refused(prepare.Call{Op: prepare.Read, URL: "e999"}, types.NotFound)
	})
	for _, elsewhere := range []string{other.URL, docs.URL} {
		lent := a.proposal(`{name: list-things, path: /api/things, effect: read, auth: key}`)
		lent.Spec = strings.Replace(lent.Spec, site.URL, elsewhere, 1)
		same(t, "a key for another site", verdicts(a.must(lent)), "list-things dropped")
	}
	same(t, "the docs host received", docs.Requests(), "GET /guide", "GET /more")
	same(t, "the other site received", other.Requests())
}

func TestLinksInAListOfRecordsAreNotDocumentation(t *testing.T) {
	site, other := preparetest.Empty(t), preparetest.Empty(t)
	row := `<tr><td><a href="` + other.URL + `/docs/canary-%d">A canary API, part %[1]d</a><td>posted on the first of May`
	site.Serve("/{$}", "text/html", "<title>Links</title><table>"+fmt.Sprintf(row, 1)+fmt.Sprintf(row, 2)+fmt.Sprintf(row, 3)+fmt.Sprintf(row, 4)+"</table>")
	a, _ := reconDone(t, site)
	a.refused(prepare.Call{Op: prepare.Read, URL: other.URL + "/docs"}, types.UnsafeTarget)
	same(t, "the other site received", other.Requests())
}

func TestDocsAreFoundByTheirLinksWords(t *testing.T) {
	site := preparetest.Empty(t)
	site.Serve("/{$}", "text/html", `<title>Home</title><p>See the <a href="/help/for-programs">API guide</a>.`)
	site.Serve("/help/for-programs", "text/html", `<title>Guide</title><article><h1>Guide</h1><p>Call GET /api/things for a list.</article>`)
	_, r := reconDone(t, site)
	same(t, "routes", routes(r), "GET /api/things")
	same(t, "headings", r.Evidence[1].Headings, "Guide")
}

func TestPrivateAddressNeedsThePersonsLeave(t *testing.T) {
	a := newAgent(t, preparetest.New(t), func(c *runtime.Config) { c.AllowLocal = false })
	a.quietly(func() { a.refused(prepare.Call{Op: prepare.Start, URL: a.site.URL}, types.LocalTarget) })
}

func TestBlockStopsTheSession(t *testing.T) {
	a, _ := reconDone(t, preparetest.New(t))
	a.site.HandleFunc("/guarded", challenge)
	a.must(a.proposal(listSeeds))
	r := a.refused(prepare.Call{Op: prepare.Read, URL: "/guarded"}, types.BlockedBySite)
	if last := r.Feedback[len(r.Feedback)-1]; last.Kind != "blocked" || last.Next != nil {
		t.Errorf("the feedback is %+v", last)
	}
	a.quietly(func() {
		a.refused(prepare.Call{Op: prepare.Read, URL: "/about"}, types.BlockedBySite)
		a.refused(verify(), types.BlockedBySite)
		a.refused(prepare.Call{Op: prepare.Install}, types.BlockedBySite)
	})
	a.start()
	same(t, "once resumed", outcomes(a.must(verify())), "list-seeds ok")
}

func TestRepeatedCallsAreAnsweredFromMemory(t *testing.T) {
	a, first := reconDone(t, preparetest.New(t))
	calls := []prepare.Call{{Op: prepare.Recon}, {Op: prepare.Read, URL: "/seeds/bean"}, a.proposal(listSeeds), verify(check("list-seeds", "q", "pea"))}
	for _, c := range calls {
		a.must(c)
	}
	a.refused(prepare.Call{Op: prepare.Read, URL: "/gone"}, types.NotFound)
	a.quietly(func() {
		for _, c := range calls {
			if r := a.must(c); !r.Repeated || r.Budgets.RepairRounds != 2 {
				t.Errorf("%s again: %+v", c.Op, r)
			}
		}
		same(t, "routes", routes(a.must(calls[0])), routes(first)...)
		a.refused(prepare.Call{Op: prepare.Read, URL: "/gone"}, types.NotFound)
	})
	// The same check of a repaired read is another request.
	a.must(a.proposal(strings.Replace(listSeeds, "query:", "response: {format: json, required_pointers: [/beans]}, query:", 1)))
	same(t, "after a repair", outcomes(a.must(calls[3])), "list-seeds response_mismatch")
}

func TestBudgets(t *testing.T) {
	site := preparetest.New(t)
	site.HandleFunc("/hop", redirectTo("/docs/api"))
	a, r := reconDone(t, site)
	a.must(a.proposal(listSeeds))
	if hop := a.must(prepare.Call{Op: prepare.Read, URL: "/hop"}); hop.Budgets.PageRequests != r.Budgets.PageRequests-2 {
		t.Errorf("a redirect took the budget from %+v to %+v", r.Budgets, hop.Budgets)
	}
	exhaust := func(what string, requests int, call func(n string) prepare.Call) {
		t.Helper()
		for n := range 200 {
			if r, err := a.do(call(fmt.Sprint(n))); err != nil {
				if err.Code != types.BudgetExhausted || len(site.Requests()) != requests || next(r).Op != prepare.Install {
					t.Fatalf("%s: %v after %d requests, then %+v", what, err, len(site.Requests()), next(r))
				}
				return
			}
		}
		t.Fatalf("%s never ran out", what)
	}
	exhaust("pages", 48, func(n string) prepare.Call { return prepare.Call{Op: prepare.Read, URL: "/seeds/" + n} })
	exhaust("checks", 48+24, func(n string) prepare.Call { return verify(check("list-seeds", "q", n)) })
	if r := a.start(); r.Budgets.PageRequests != 0 {
		t.Errorf("resuming gave back %+v", r.Budgets)
	}
	exhaust("calls", 48+24, func(n string) prepare.Call { return prepare.Call{Op: prepare.Search, Q: n} })
	a.must(prepare.Call{Op: prepare.Install})
}

// A passingBrowser is given every answer that direct HTTP is not.
type passingBrowser struct{ net.Recoverer }

func (passingBrowser) UserAgent(context.Context) string                { return "test" }
func (passingBrowser) Clearance(context.Context, *net.Request) net.Jar { return nil }

func (passingBrowser) Read(_ context.Context, _ net.Way, req *net.Request, _ net.PageRules) (*net.Response, error) {
	return &net.Response{Status: http.StatusOK, URL: req.URL, Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(`{"id": 1}`)}, nil
}

func TestRecoveryInTheBrowserIsCounted(t *testing.T) {
	site := preparetest.Empty(t)
	site.Serve("/{$}", "text/plain", "GET /api/things/{id}")
	site.HandleFunc("/api/things/", challenge)
	a := newAgent(t, site, func(c *runtime.Config) { c.Browser = passingBrowser{} })
	a.start()
	a.must(prepare.Call{Op: prepare.Recon})
	a.must(a.proposal(`{name: get-thing, path: "/api/things/{id}", effect: read, params: {id: {}}}`))
	r := a.must(verify(check("get-thing", "id", "1")))
	if same(t, "the check", outcomes(r), "get-thing ok"); r.Budgets.CheckRequests != 22 {
		t.Errorf("%d requests are left", r.Budgets.CheckRequests)
	}
}

func TestRounds(t *testing.T) {
	a, _ := reconDone(t, preparetest.New(t))
	operations := []string{listSeeds}
	a.must(a.proposal(operations...))
	add := func(name string) prepare.Call {
		return a.proposal(append(operations, "{name: list-"+name+", path: /api/v2/"+name+", effect: read}")...)
	}
	for _, name := range []string{"growers", "harvests"} {
		a.must(add(name))
		operations = append(operations, "{name: list-"+name+", path: /api/v2/"+name+", effect: read}")
	}
	a.refused(add("swaps"), types.RoundLimit)
	repair := func(input string) prepare.Call { return a.proposal(strings.Replace(listSeeds, "q:", input+":", 1)) }
	a.must(repair("page"))
	a.must(repair("bed"))
	r := a.refused(repair("kind"), types.RoundLimit)
	if r = a.must(*next(r)); len(r.Actions) != 1 {
		t.Errorf("installed %+v", r.Actions)
	}
}

func TestSessions(t *testing.T) {
	a := newAgent(t, preparetest.New(t))
	a.refused(prepare.Call{Op: prepare.Recon}, types.BadRequest)
	a.refused(prepare.Call{Op: "reconn"}, types.BadRequest)
	a.refused(prepare.Call{Op: prepare.Start}, types.BadRequest)
	a.refused(prepare.Call{Op: prepare.Start, URL: a.site.URL, Name: "../x"}, types.BadRequest)
	a.quietly(func() {
		oldest := a.start().Session
		if r := a.must(prepare.Call{Op: prepare.Start, URL: a.site.URL + "/docs/api"}); r.Session != oldest || a.all.Site(oldest) != "seeds" {
			t.Errorf("start did not resume: %+v", r)
		}
	})
	var others sync.WaitGroup
	for n := range 7 {
		others.Go(func() { _, _ = a.do(prepare.Call{Op: prepare.Start, URL: a.site.URL, Name: fmt.Sprint("seeds-", n)}) })
	}
	others.Wait()
	a.must(prepare.Call{Op: prepare.Review})
	for n := range 8 {
		a.must(prepare.Call{Op: prepare.Start, URL: a.site.URL, Name: fmt.Sprint("more-", n)})
	}
	if r := a.refused(prepare.Call{Op: prepare.Review}, types.SessionUnknown); next(r).Op != prepare.Start {
		t.Errorf("the feedback is %+v", r.Feedback)
	}
}
