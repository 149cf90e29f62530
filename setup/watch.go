package setup

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/pagetoken"
	"github.com/itda-go/itda/setup/internal/tour"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/internal/walk"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// watch adds to d what the site's scripts ask for, in the hidden browser. It tours
// the application if they draw the first page, and otherwise visits the pages of
// the walk that they fill in.
func (v *visit) watch(ctx context.Context, d *draft.Draft) error {
	first, t := v.pages[0], v.newTour()
	// The data in an empty page is most often the application's own settings.
	isEmpty := tour.IsEmpty(first) && (v.sources.Description == "" || listsByPost(d))
	isUnfilled := webpage.IsUnfilled(first) && !linksToRecords(d, first.URL())
	summary := webpage.Summarize(first)
	// Such a page holds the frames of all its views, and its menu leads only to those.
	isEmpty = isEmpty || !summary.HasProse && explore.HasMenuWithin(first) && !linksToRecords(d, first.URL())
	isApplication := summary.Scripted && (realReads(d) == 0 || isUnfilled || isEmpty)
	filled := tour.FilledByScripts(slices.Concat(v.pages, v.walked))
	if !isApplication && filled == nil {
		return nil
	}
	if isApplication {
		err := t.Run(ctx, first.URL(), filled)
		if e := types.AsError(err); e != nil && e.Code == types.AuthRequired {
			v.adviseSignIn(first.URL(), e)
			return e
		} else if err != nil {
			return err
		}
	} else {
		t.Visit(ctx, filled)
	}
	dropUnfilledSearches(d, slices.DeleteFunc(filled, func(u *url.URL) bool { return !t.MayList(u) }))
	if len(t.Pages) == 0 {
		return ctx.Err()
	}
	v.calls = t.Found.Calls
	before := realReads(d)
	v.findDescription(ctx, d, t)
	var records []spec.Operation
	if !isApplication || !isEmpty && !isUnfilled && differ(first, v.walked) {
		records = v.draftDrawnRecords(ctx, d, t)
	}
	drafted := realReads(d) - before
	if watched := v.draftCalls(ctx, &t.Found); watched != nil {
		empty := t.Listing()
		if isUnfilled || isEmpty && t.Found.Shown != nil {
			empty = append(empty, first.URL())
		}
		dropPageReads(d, empty, records)
		dropSeenToRead(d, watched.Draft)
		dropPartLists(d, watched.Draft)
		before = realReads(d)
		d.Merge(watched.Draft)
		if t.Found.Shown == nil { // else the schema would bury the application's own queries
			v.introspect(ctx, d, watched.GraphQL)
		}
		v.signActions(d)
		drafted += realReads(d) - before
	}
	if v.sources.Watched = drafted > 0; v.sources.Watched {
		webpage.DropTitleChecks(d)
	}
	loaded := "the page"
	if t.Views > 0 {
		loaded += " and " + text.Count(t.Views, "route")
	}
	calls := text.Count(len(t.Found.Calls), "call")
	person.Tell(v.person, "Watched %s load: %s, %s drafted.", loaded, calls, text.Count(drafted, "read"))
	return ctx.Err()
}

// differ reports whether the server has drawn one of pages otherwise than first.
// That of a single-page application sends the same for each address.
func differ(first *extract.Answer, pages []*extract.Answer) bool {
	textOf := func(a *extract.Answer) string {
		p, err := a.Page()
		if err != nil || !a.IsHTML() {
			return ""
		}
		return page.Text(p.Root)
	}
	frame := textOf(first)
	return slices.ContainsFunc(pages, func(a *extract.Answer) bool { return textOf(a) != "" && textOf(a) != frame })
}

// listsByPost reports whether d's API is asked for its lists by POST. A description
// makes those changes, and only the application's own calls show them to be reads.
func listsByPost(d *draft.Draft) bool {
	const enough = 3
	asking := 0
	for _, op := range d.Spec.Operations {
		if op.Method == http.MethodPost && policy.IsQuery(policyRequest(op)) {
			asking++
		}
	}
	return asking >= enough
}

// draftDrawnRecords adds to d the records and forms that the rows of t's tables link to, and returns those.
func (v *visit) draftDrawnRecords(ctx context.Context, d *draft.Draft, t *tour.Tour) []spec.Operation {
	w := walk.New(t.Pages, webpage.Landing)
	w.Open, w.Trace, w.MayGoOn, w.Rehearse = v.openForWalk, v.explorer.Trace, v.mayGoOn, v.rehearse
	w.Press = v.pressRow
	site := w.RunOnDrawn(ctx, len(v.walked))
	if site == nil {
		return nil
	}
	for _, k := range site.Kinds {
		t.Identify(k)
	}
	records, err := webpage.DraftSite(site, v.options)
	if err != nil {
		return nil
	}
	records.Header = nil
	d.Merge(records)
	v.signActions(d)
	return records.Spec.Operations
}

func (v *visit) newTour() *tour.Tour {
	v.restoreToken()
	return &tour.Tour{
		Load: v.explorer.Load, MayGoOn: v.mayGoOn, Tell: v.person.Tell, Trace: v.explorer.Trace,
		SkipsForms: v.sources.Description != "",
	}
}

// restoreToken has an application find a stored token where it kept it at the sign-in.
func (v *visit) restoreToken() {
	if v.auth == nil || v.explorer.Storage.Local != nil {
		return
	}
	if source, place := v.auth.Source(); source == "storage" {
		stored := pagetoken.Stored(place, strings.TrimPrefix(v.explorer.Credential.Value, v.auth.Prefix))
		v.explorer.Storage = screen.Storage{Local: stored, Session: stored}
	}
}

// draftCalls drafts what an application or an API has shown. It returns nil if that holds no read.
func (v *visit) draftCalls(ctx context.Context, found *application.Evidence) *recording.Result {
	try := func(s *spec.Spec, read spec.Operation, inputs jsontree.Object) jsontree.Value {
		return v.tryRead(ctx, s, read, inputs)
	}
	options := application.Options{Options: v.options, Page: v.pages[0].URL(), Sign: v.signWatched, Try: try}
	options.IsDescribed = v.sources.Description != ""
	watched, err := application.Draft(found, options)
	if err != nil || realReads(watched.Draft) == 0 && watched.GraphQL == nil {
		return nil
	}
	return watched
}

// signWatched is [visit.signActions] for an application's calls. Those lack the header
// that the visit signed in by, so another token beside it, such as a shop's, passes for a key.
func (v *visit) signWatched(d *draft.Draft) {
	if v.auth != nil && v.auth.Kind == spec.AuthHeader {
		d.Spec.Auth = slices.DeleteFunc(d.Spec.Auth, func(a spec.Auth) bool {
			return a.Kind == spec.AuthHeader && a.Origin == v.auth.Origin
		})
	}
	v.signActions(d)
}

// tryRead returns the data of a read that s does not need to have, or nil.
func (v *visit) tryRead(ctx context.Context, s *spec.Spec, read spec.Operation, inputs jsontree.Object) jsontree.Value {
	alone := *s
	read.Name = "get-trial" // so that a wrong guess is not held against the action that gets its name
	alone.Operations = []spec.Operation{read}
	checked, err := policy.Load(alone.YAML())
	if err != nil || v.isStopped() {
		return nil
	}
	given := map[string]any{}
	for _, in := range inputs {
		given[in.Key] = in.Value
	}
	result := trial.Read(ctx, v.home, runtime.Trial{
		Request: runtime.Request{Action: read.Name, Inputs: given},
		Spec:    checked, Stage: types.StageSetup, Secrets: v.session, PublicOnly: v.explorer.PublicOnly,
	})
	trial.Trace(v.person, &read, result, "tried, to see what the API takes")
	if result.Err != nil {
		v.explorer.Observe(result.Err)
		return nil
	}
	return result.Data
}

// findDescription adds to d the API description that an application loads, links, or
// keeps beside its API, if any.
func (v *visit) findDescription(ctx context.Context, d *draft.Draft, t *tour.Tour) {
	for i, call := range t.Found.Calls {
		u, err := address.Parse(call.Request.URL)
		if err != nil || !openapi.Is(call.Response.Body.Data) {
			continue
		}
		if v.sources.Description == "" {
			v.mergeDescription(ctx, d, extract.New(u, call.Response.Header, call.Response.Body.Data))
		}
		t.Found.Calls[i].Request.URL = "" // it is no read of the site's
	}
	if v.sources.Description == "" && len(webpage.Descriptions(t.Pages)) > 0 {
		v.mergeDescription(ctx, d, v.explorer.Description(ctx, t.Pages))
	}
	if v.sources.Description == "" && v.mayGoOn() {
		v.mergeDescription(ctx, d, v.explorer.DescriptionBeside(ctx, v.pages[0].URL(), t.Found.Calls))
	}
}

// linksToRecords reports whether d reads records with ids from the page at u, as no template has.
func linksToRecords(d *draft.Draft, u *url.URL) bool {
	return slices.ContainsFunc(d.Spec.Operations, func(op spec.Operation) bool {
		_, fits := d.Spec.ArgsFor(&op, u)
		isID := func(f spec.HTMLField) bool { return f.Name == "id" && f.Part != "" }
		return fits && op.Response != nil && op.Response.HTML != nil && slices.ContainsFunc(op.Response.HTML.Fields, isID)
	})
}

// dropSeenToRead takes out the changes of a description that the application has sent as reads.
func dropSeenToRead(d, watched *draft.Draft) {
	isRead := map[string]bool{}
	for _, op := range watched.Spec.Operations {
		isRead[draft.Endpoint(watched.Spec, &op)] = op.Effect == types.Read && policy.IsQuery(policyRequest(op))
	}
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		return op.Effect != types.Read && op.Form == nil && isRead[draft.Endpoint(d.Spec, &op)]
	})
}

// dropPartLists takes out a page's few records where a script's call lists their kind.
func dropPartLists(d, watched *draft.Draft) {
	var needed []string
	for i := range d.Spec.Operations {
		needed = append(needed, d.Spec.Operations[i].Needs()...)
	}
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		whole := watched.Spec.Operation(op.Name)
		return whole != nil && whole.RequiredInputs() == nil && webpage.ListsPart(&op) && !slices.Contains(needed, op.Name)
	})
}

func policyRequest(op spec.Operation) policy.Request {
	return policy.Request{Method: op.Method, URL: op.Path}
}

// dropPageReads takes out the reads of pages that hold none of their data until scripts run,
// other than those of kept. A record's page may leave only a list of its parts to them.
func dropPageReads(d *draft.Draft, pages []*url.URL, kept []spec.Operation) {
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		isOfPage := slices.ContainsFunc(pages, func(u *url.URL) bool {
			_, fits := d.Spec.ArgsFor(&op, u)
			return fits || op.Path == "/" && u.Path == ""
		})
		isKept := slices.ContainsFunc(kept, func(other spec.Operation) bool { return other.Name == op.Name })
		return isOfPage && !isKept && op.Effect == types.Read && op.Format() == spec.FormatHTML && !webpage.ChecksTitleOnly(&op)
	})
}

// dropUnfilledSearches takes out the searches that would return the text of pages whose
// results scripts fill in. They would answer ok, and find nothing.
func dropUnfilledSearches(d *draft.Draft, pages []*url.URL) {
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		isText := op.Response != nil && op.Response.HTML != nil && op.Response.HTML.Items == ""
		isUnfilled := isText && strings.HasPrefix(op.Name, "search") && slices.ContainsFunc(pages, func(u *url.URL) bool {
			_, fits := d.Spec.ArgsFor(&op, u)
			return fits
		})
		if isUnfilled {
			d.Notes = slices.DeleteFunc(d.Notes, func(note string) bool { return strings.Contains(note, " "+op.Path+" ") })
			d.LeaveOut("the text of "+op.Path, "scripts fill in its results")
		}
		return isUnfilled
	})
}
