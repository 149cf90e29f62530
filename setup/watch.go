package setup

import (
	"context"
	"net/url"
	"slices"

	"github.com/itda-go/itda/browser/window"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// watch lets the page load in a browser, and adds to d what it asked for by
// itself, if that holds a read. The page's own address stays first.
func (v *visit) watch(ctx context.Context, d *draft.Draft) error {
	u := v.pages[0].URL()
	entries, err := v.load(ctx, u)
	if err != nil {
		return err
	}
	if !address.IsSignIn(u) && slices.ContainsFunc(entries, isSignInPage) {
		return types.Errorf(types.AuthRequired, "the scripts of %s lead to a sign-in", address.Bare(u)).
			Fix("%s and sign in there", remedy.Record(install.Shareable(u)).With("--install"))
	}
	calls, before := len(entries), realReads(d)
	entries = slices.DeleteFunc(entries, isPartOfApplication)
	watched, err := recording.Draft(entries, recording.Options{Options: v.options, Page: u})
	if err == nil && (realReads(watched.Draft) > 0 || watched.GraphQL != nil) {
		d.Merge(watched.Draft)
		v.introspect(ctx, d, watched.GraphQL)
		v.signActions(d)
	}
	drafted := realReads(d) - before
	if v.sources.Watched = drafted > 0; v.sources.Watched {
		webpage.DropTitleChecks(d)
		v.dropUnfilled(d)
	}
	person.Tell(v.person, "Watched the page load: %s, %s drafted.", text.Count(calls, "call"), text.Count(drafted, "read"))
	return nil
}

// load returns the calls of a page as it loads. Signed in, that happens in the
// hidden browser, where its scripts cannot change anything as the person.
func (v *visit) load(ctx context.Context, u *url.URL) ([]har.Entry, error) {
	if v.auth == nil {
		return window.Watch(ctx, v.home.Config.Browser, u)
	}
	req := v.request(u)
	req.Trial = true
	resp, err := v.home.Net.Watch(ctx, &req)
	if err != nil {
		return nil, err
	}
	return resp.Calls, nil
}

func isSignInPage(e har.Entry) bool {
	u, err := url.Parse(e.Request.URL)
	return err == nil && e.Kind == "document" && address.IsSignIn(u)
}

var applicationFile = text.Pattern(`\.html$|/(assets|i18n|lang|locales)/.*\.json$`)

// isPartOfApplication reports whether a script fetched one of its own templates or translations.
func isPartOfApplication(e har.Entry) bool {
	u, err := url.Parse(e.Request.URL)
	return err == nil && e.Kind != "document" && applicationFile().MatchString(u.Path)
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
