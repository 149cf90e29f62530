package prepare_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/preparetest"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

func TestSiteDocumentedInProse(t *testing.T) {
	site := preparetest.New(t)
	a, r := reconDone(t, site)
	same(t, "routes", routes(r), "GET /seeds", "GET /seeds/{id}", "POST /seeds", "GET /harvests", "GET /swaps", "GET /me", "GET /seeds/{id}/delete",
		"GET /growers", "GET /api/v2/growers/{id}", "GET /seeds/{id}", "GET /search", "POST /growers/{id}/notes")
	same(t, "bases", r.Bases, site.URL+"/api/v2")
	same(t, "the home page's headings", r.Evidence[0].Headings, "Seed library", "New this season", "Notices")
	same(t, "the docs' headings", r.Evidence[1].Headings, "The API", "Listing seeds", "One seed", "Adding a seed", "Everything else")

	r = a.must(prepare.Call{Op: prepare.Propose, Spec: site.Spec()})
	same(t, "verdicts", verdicts(r),
		"list-orders dropped", "list-seeds kept", "get-seed kept", "get-harvests kept", "list-swaps kept", "create-seed kept", "get-rid kept")
	if last := r.Operations[len(r.Operations)-1]; last.Effect != types.Write || last.Evidence == "" {
		t.Errorf("a GET that deletes is %+v", last)
	}

	r = a.must(verify(check("list-seeds"), check("get-seed", "id", "$result:list-seeds:/seeds/0/id"), check("get-harvests"),
		check("list-swaps"), check("create-seed", "name", "x"), check("get-rid", "id", "1")))
	same(t, "checks", outcomes(r), "list-seeds ok", "get-seed ok", "get-harvests ok", "list-swaps site_rejected", "create-seed bad_request", "get-rid bad_request")
	same(t, "pointers", r.Checks[0].RequiredPointers, "/total", "/seeds")
	same(t, "pointers of an answer keyed by data", r.Checks[2].RequiredPointers)
	if shape := string(jsontree.Encode(r.Checks[1].Shape)); shape != `{"id":"string","name":"string","stock":"number","grower":{"login":"string"}}` {
		t.Errorf("the shape is %s", shape)
	}

	r = a.must(prepare.Call{Op: prepare.Review})
	same(t, "not covered", routes(r), "GET /me", "GET /growers", "GET /api/v2/growers/{id}")

	r = a.must(*next(r))
	same(t, "installed", each(r.Actions, func(k install.Kept) string { return k.Name }), "list-seeds", "get-seed", "get-harvests", "create-seed", "get-rid")
	same(t, "removed", each(r.Removed, func(k trial.Removed) string { return k.Name }), "list-swaps")
	for _, request := range site.Requests() {
		if !strings.HasPrefix(request, "GET ") || strings.Contains(request, "delete") || strings.Contains(request, "orders") {
			t.Errorf("the site received %s", request)
		}
	}
	if !slices.Contains(site.Requests(), "GET /api/v2/seeds/canary-71") {
		t.Error("the $result input did not reach the site")
	}

	installed, err := a.home.Sites.Load("seeds")
	if err != nil {
		t.Fatal(err)
	}
	same(t, "installed pointers", installed.Spec.Operation("list-seeds").Response.RequiredPointers, "/total", "/seeds")
	if written, _ := os.ReadFile(installed.Path); !strings.HasPrefix(string(written), "# Drafted by an agent") {
		t.Errorf("the definition starts %.60q", written)
	}
	if _, err := a.home.Runtime().Call(t.Context(), runtime.Request{Action: "seeds.get-rid", Inputs: map[string]any{"id": 1}}); types.CodeOf(err) != types.ApprovalRequired {
		t.Errorf("the change was called: %v", err)
	}
	if health, err := a.home.KB.Health(t.Context(), installed.Spec); err != nil || health.Actions["get-seed"].PassRate != nil {
		t.Errorf("a check counts toward a pass rate: %+v, %v", health, err)
	}
}

func TestFeedbackAloneLeadsToAnInstalledSite(t *testing.T) {
	a := newAgent(t, preparetest.New(t))
	r := a.start()
	var ops []string
	for ; next(r) != nil && len(ops) < 12; ops = append(ops, r.Op) {
		r = a.must(*next(r))
	}
	if want := []string{"recon", "propose", "verify", "review", "install"}; !slices.Equal(slices.Compact(ops), want) {
		t.Errorf("the feedback led through %q", ops)
	}
	for _, action := range []string{"list-seeds", "get-seed"} {
		if !slices.ContainsFunc(r.Actions, func(k install.Kept) bool { return k.Name == action && k.Status == "ok" }) {
			t.Errorf("%s is not among the working actions", action)
		}
	}
}

func TestEveryLinkCanBeReadWithoutShowingAValue(t *testing.T) {
	a, r := reconDone(t, preparetest.New(t))
	links := r.Evidence[0].Links
	same(t, "links", each(links, func(l prepare.Link) string { return l.Address }), "/docs/api", "/about", "/growers/{id}", "/seeds/{id}", "/seeds/{id}?ref")
	for _, l := range links {
		r, err := a.do(prepare.Call{Op: prepare.Read, URL: l.ID})
		if l.Address == "/seeds/{id}" && (err != nil || r.Evidence[0].Title != "" || len(r.Evidence[0].Reads) == 0) {
			t.Errorf("a record's page gave %+v, %v", r.Evidence, err)
		}
	}
	a.site.HandleFunc("/newest", redirectTo("/seeds/canary-bean"))
	a.must(prepare.Call{Op: prepare.Read, URL: "/newest"})
	r = a.must(prepare.Call{Op: prepare.Recon, Bundles: true})
	for _, want := range []string{"GET /api/v2/beds/{id}", "POST /api/v2/growers/{id}/plots"} {
		if !slices.Contains(routes(r), want) {
			t.Errorf("%s is not among %q", want, routes(r))
		}
	}
	a.must(prepare.Call{Op: prepare.Propose, UseRecon: true})
	a.must(prepare.Call{Op: prepare.Install})
}

func TestSearchFindsShapesAndNeverText(t *testing.T) {
	a, r := reconDone(t, preparetest.New(t))
	a.quietly(func() {
		same(t, "by a path", routes(a.must(prepare.Call{Op: prepare.Search, Q: "Harvest"})), "GET /harvests")
		same(t, "by an id", routes(a.must(prepare.Call{Op: prepare.Search, Q: r.Routes[0].ID})), routes(r)[0])
		if found := a.must(prepare.Call{Op: prepare.Search, Q: "stock"}); len(found.Evidence) != 1 || len(found.Routes) != 1 {
			t.Errorf("a field's name found %+v and %+v", found.Evidence, found.Routes)
		}
		if found := a.must(prepare.Call{Op: prepare.Search, Q: "docs growers"}); len(found.Findings) != 1 {
			t.Errorf("the notes found are %+v", found.Findings)
		}
		if found := a.must(prepare.Call{Op: prepare.Search, Q: "canary climber"}); found.Feedback[0].Kind != "no_match" {
			t.Errorf("a page's text was searched: %+v", found)
		}
	})
}

func TestSignedInOperationsNeedAReadWithTheSession(t *testing.T) {
	a, _ := reconDone(t, preparetest.New(t))
	whoami := a.proposal(`{name: whoami, path: /api/v2/me, effect: read, auth: session}`)
	read := prepare.Call{Op: prepare.Session, Step: prepare.StepRead, Path: "/api/v2/me"}
	a.quietly(func() {
		same(t, "before", verdicts(a.must(whoami)), "whoami dropped")
		if r := a.must(prepare.Call{Op: prepare.Session, Step: prepare.StepInspect}); r.Accounts != nil || r.Feedback[0].Kind != "signed_out" {
			t.Errorf("nobody has signed in: %+v", r)
		}
		a.refused(read, types.AuthRequired)
	})

	a.env["ITDA_SECRET__SEEDS__DEFAULT__SESSION"] = preparetest.SessionCookie
	same(t, "accounts", each(a.must(prepare.Call{Op: prepare.Session}).Accounts, func(a prepare.Account) string { return a.ID }), "default")
	a.refused(prepare.Call{Op: prepare.Read, URL: "/api/v2/me"}, types.AuthRequired) // read stays anonymous
	if r := a.must(read); !r.Evidence[0].SignedIn || r.Evidence[0].Shape == nil {
		t.Errorf("the signed-in read gave %+v", r.Evidence)
	}
	if r := a.must(whoami); verdicts(r)[0] != "whoami kept" || r.Budgets.RepairRounds != 2 {
		t.Errorf("the same proposal, with more evidence: %+v, %+v", r.Operations, r.Budgets)
	}
	same(t, "the sign-in", outcomes(a.must(prepare.Call{Op: prepare.Session, Step: prepare.StepVerify})), "whoami ok")

	a.site.Serve("/inbox", "text/html", "<title>Hello, canarysam</title><h1>Mail for canarysam</h1>")
	a.must(prepare.Call{Op: prepare.Session, Step: prepare.StepRead, Path: "/inbox"})
}

func TestInstallReplacesOnlyWhenAsked(t *testing.T) {
	a, _ := reconDone(t, preparetest.New(t))
	a.refused(prepare.Call{Op: prepare.Install}, types.NoActions)
	a.must(a.proposal(`{name: list-swaps, path: /api/v2/swaps, effect: read}`))
	a.refused(prepare.Call{Op: prepare.Install}, types.NothingWorks)
	growers := a.proposal(`{name: list-growers, path: /api/v2/growers, effect: read}`)
	a.must(growers)
	a.must(prepare.Call{Op: prepare.Install})
	a.quietly(func() { a.must(prepare.Call{Op: prepare.Install}) })

	if finished := a.session; a.start().Session == finished {
		t.Fatal("a finished session was resumed")
	}
	a.must(prepare.Call{Op: prepare.Recon})
	a.must(growers)
	var r *prepare.Result
	a.quietly(func() { r = a.refused(prepare.Call{Op: prepare.Install}, types.SiteExists) })
	a.must(*next(r))

	// Its keys and grants go by its name, so no other site may take that.
	a.refused(prepare.Call{Op: prepare.Start, URL: preparetest.Empty(t).URL, Name: "seeds"}, types.SiteExists)
}
