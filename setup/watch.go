package setup

import (
	"context"
	"net/url"
	"slices"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/lists"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// watch lets the first page load in the hidden browser, and then the routes of its menu. It
// adds to d what they asked for by themselves, if that holds a read.
func (v *visit) watch(ctx context.Context, d *draft.Draft) error {
	u := v.pages[0].URL()
	app, err := v.load(ctx, u)
	if err != nil {
		return err
	}
	before := realReads(d)
	v.findDescription(ctx, d, &app)
	watched, err := recording.Draft(app.Calls, recording.Options{Options: v.options, Page: u})
	if err == nil && (realReads(watched.Draft) > 0 || watched.GraphQL != nil) {
		watched.Header, watched.Notes = nil, nil // they speak of a recording that the person made
		v.signActions(watched.Draft)
		v.tryGuesses(ctx, watched.Draft, lists.Split(watched.Draft, app.Calls))
		d.Merge(watched.Draft)
		v.introspect(ctx, d, watched.GraphQL)
		v.signActions(d)
	}
	drafted := realReads(d) - before
	v.sources.Watched = drafted > 0
	if v.sources.Watched {
		webpage.DropTitleChecks(d)
		v.dropUnfilled(d)
	}
	loaded := "the page"
	if app.Routes > 0 {
		loaded += " and " + text.Count(app.Routes, "route")
	}
	person.Tell(v.person, "Watched %s load: %s, %s drafted.", loaded, text.Count(len(app.Calls), "call"), text.Count(drafted, "read"))
	return ctx.Err()
}

// maxGuesses is how many reads of a record are tried that no route has made.
const maxGuesses = 6

// tryGuesses adds to d each guess that the site answers with the record that was asked for.
func (v *visit) tryGuesses(ctx context.Context, d *draft.Draft, guesses []lists.Guess) {
	for _, guess := range guesses[:min(len(guesses), maxGuesses)] {
		alone := *d.Spec
		alone.Operations = []spec.Operation{guess.Read}
		checked, err := policy.Load(alone.YAML())
		if err != nil || v.isStopped() {
			continue
		}
		result := trial.Read(ctx, v.home, runtime.Trial{
			Request: runtime.Request{Action: guess.Read.Name, Inputs: map[string]any{lists.IDInput: guess.ID}},
			Spec:    checked, Stage: types.StageSetup, Secrets: v.session, PublicOnly: v.explorer.PublicOnly,
		})
		if result.Err != nil {
			v.explorer.Observe(result.Err)
		} else if guess.IsAnsweredBy(result.Data) {
			d.Add(guess.Read)
		}
	}
}

// load returns what an application asks for. It loads in the hidden browser, where
// its scripts can change nothing.
func (v *visit) load(ctx context.Context, u *url.URL) (explore.Application, error) {
	first, err := v.explorer.Load(ctx, u)
	if types.CodeOf(err) == types.AuthRequired && v.auth == nil {
		err = types.Errorf(types.AuthRequired, "the scripts of %s lead to a sign-in", address.Bare(u)).
			Fix("%s and sign in there", remedy.Record(install.Shareable(u)).With("--install"))
	}
	if err != nil {
		return explore.Application{}, err
	}
	return v.explorer.Routes(ctx, first, func(route string) { v.person.Tell("Loading " + route) }), nil
}

// findDescription adds to d the API description that an application loads or links, if any.
func (v *visit) findDescription(ctx context.Context, d *draft.Draft, app *explore.Application) {
	app.Calls = slices.DeleteFunc(app.Calls, func(call har.Entry) bool {
		u, err := address.Parse(call.Request.URL)
		if err != nil || !openapi.Is(call.Response.Body.Data) {
			return false
		}
		if v.sources.Description == "" {
			v.mergeDescription(ctx, d, extract.New(u, call.Response.Header, call.Response.Body.Data))
		}
		return true // it is no read of the site's
	})
	if v.sources.Description == "" && len(webpage.Descriptions(app.Pages)) > 0 {
		v.mergeDescription(ctx, d, v.explorer.Description(ctx, app.Pages))
	}
}

// dropUnfilled takes out the read of the first page, if that is a template with no data in it.
func (v *visit) dropUnfilled(d *draft.Draft) {
	first := v.pages[0]
	if !webpage.IsUnfilled(first) {
		return
	}
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		isFirst := op.Path == first.URL().Path || op.Path == "/" && first.URL().Path == ""
		return isFirst && op.Effect == types.Read && op.Format() == spec.FormatHTML && op.Response.SSRJSON == ""
	})
}
