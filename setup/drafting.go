package setup

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/graphql"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/internal/walk"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/remedy"
)

// maxFoundDescription bounds a description that nobody asked for by name.
const maxFoundDescription = 4 << 20

// DraftOptions are a person's choices for a draft: its Name, BaseURL, Include and Lang.
type DraftOptions = draft.Options

// SiteName returns the name that a site at u gets unless the person gives one.
func SiteName(u *url.URL) string { return draft.SiteName(u) }

// DraftOpenAPI drafts from an OpenAPI document in a file or at an address.
func (m *Manager) DraftOpenAPI(ctx context.Context, source string, o draft.Options, p person.Person) (*Candidate, error) {
	d, err := m.draftOpenAPI(ctx, source, o)
	if err != nil {
		return nil, err
	}
	from := install.NewSources(o)
	if u, err := address.Parse(source); err == nil {
		from.Description = install.Shareable(u)
	} else if from.Description, err = filepath.Abs(source); err != nil {
		return nil, err
	}
	return install.FromDraft(d, from, p)
}

func (m *Manager) draftOpenAPI(ctx context.Context, source string, o draft.Options) (*draft.Draft, error) {
	data, err := m.readSource(ctx, source, o.Name, nil, openapi.MaxBytes)
	if err != nil {
		return nil, err
	}
	return openapi.Draft(data, source, o)
}

// DraftPages drafts from pages that open without signing in.
func (m *Manager) DraftPages(
	ctx context.Context, addresses []string, o draft.Options, p person.Person,
) (*Candidate, error) {
	var v *visit
	for _, typed := range addresses {
		u, err := address.Typed(typed)
		if err == nil && v == nil {
			v, err = m.newVisit(u, o, p)
		}
		if err == nil {
			v.explorer.PublicOnly = false // the person named this address too
			err = v.open(ctx, u)
		}
		if err != nil {
			return nil, err
		}
	}
	if v == nil {
		return nil, types.Errorf(types.BadRequest, "no page was given").Fix("give the address of a page")
	}
	d, err := v.draftPages(ctx)
	if err != nil {
		return nil, err
	}
	return v.finish(d)
}

// draftPages drafts the pages that were opened, and the records, search results,
// API description and GraphQL endpoints that they lead to. After
// [visit.exploreFrom], it walks the site from them.
func (v *visit) draftPages(ctx context.Context) (*draft.Draft, error) {
	given, summary := v.pages, webpage.Summarize(v.pages[0])
	var w *walk.Walk
	var further []string
	if v.sources.Explored != "" && v.pages[0].IsHTML() {
		w = v.newWalk()
		further = preview(w, v.person)
	}
	if len(v.pages) > 1 || w != nil { // the person or the walk chooses the pages
		summary.Records, summary.Search = nil, nil
	}
	goesOn, err := v.askToGoOn(ctx, append(further, v.further(summary)...))
	if err != nil {
		return nil, err
	}
	var d *draft.Draft
	switch {
	case !goesOn:
		d, err = webpage.Draft(v.pages, v.options)
	case w != nil:
		d, err = v.draftWalk(ctx, w)
	default:
		v.openRecords(ctx, summary.Records)
		d, err = webpage.Draft(v.pages, v.options, explore.TrySearch(ctx, summary.Search, v.explorer.Page))
	}
	if err != nil {
		return nil, err
	}
	for _, opened := range given {
		d.TakeForName(opened.URL())
	}
	if goesOn && !v.isCut {
		v.mergeDescription(ctx, d, v.explorer.Description(ctx, v.pages))
		v.mergeIndex(ctx, d)
		v.introspect(ctx, d, summary.GraphQL)
	}
	v.signActions(d)
	return d, ctx.Err()
}

// further describes what draftPages would open besides the pages given.
func (v *visit) further(summary webpage.Summary) []string {
	var lines []string
	for _, record := range summary.Records {
		lines = append(lines, route.WithoutValues(record.URL, &record)+", a record of the list")
	}
	if summary.Search != nil {
		lines = append(lines, summary.Search.Empty.EscapedPath()+", to see how its search answers")
	}
	for _, endpoint := range summary.GraphQL {
		lines = append(lines, endpoint.EscapedPath()+", for its GraphQL schema")
	}
	if v.mayHaveIndex() {
		lines = append(lines, "the lists that its API's index names, with a record of each")
	}
	description := explore.UsualDescription(v.pages[0].URL())
	if pointers := webpage.Descriptions(v.pages); len(pointers) > 0 {
		description = pointers[0].URL
	}
	return append(slices.Compact(lines), description.EscapedPath()+", for a description of its API")
}

// openRecords adds the pages of records, which show what reading one should return.
func (v *visit) openRecords(ctx context.Context, links []page.Evidence) {
	for _, link := range links {
		resp, err := v.explorer.Open(ctx, explore.Follow(link))
		if err == nil && address.SameOrigin(resp.URL, link.URL) {
			v.pages = append(v.pages, extract.New(resp.URL, resp.Header, resp.Body))
		}
	}
}

// frontPage returns the first page that the person gave, or nil.
func (v *visit) frontPage() *url.URL {
	if len(v.sources.Pages) == 0 {
		return nil
	}
	u, _ := address.Parse(v.sources.Pages[0]) // it was opened
	return u
}

func (v *visit) finish(d *draft.Draft) (*Candidate, error) {
	if v.sources.Template == "" {
		d.AddAnyPage(v.frontPage())
	}
	for _, note := range v.notes {
		d.Notef("%s", note)
	}
	c, err := install.FromDraft(d, v.sources, v.person)
	if err != nil {
		return nil, err
	}
	c.Pages, c.Secrets, c.PublicOnly = v.pages, v.session, v.explorer.PublicOnly
	c.SignedIn = v.consent
	return c, nil
}

// mergeDescription adds the actions of an API description, which may be nil.
func (v *visit) mergeDescription(ctx context.Context, d *draft.Draft, description *extract.Answer) {
	if description == nil {
		return
	}
	source := install.Shareable(description.URL())
	if len(description.Body()) > maxFoundDescription {
		d.LeaveOut("the API description at "+address.Bare(description.URL()),
			"it is larger than 4 MiB; to add it, "+remedy.Extend(v.options.Name, source).String())
	} else if found := openapi.Found(d, description.Body(), source, v.options); found != nil {
		v.lendSignIn(ctx, found)
		d.Merge(found)
		v.sources.Description = source
	}
}

// introspect asks GraphQL endpoints what they offer. One that does not say is no failure.
func (v *visit) introspect(ctx context.Context, d *draft.Draft, endpoints []*url.URL) {
	for _, u := range endpoints[:min(len(endpoints), 2)] {
		if slices.Contains(v.sources.GraphQL, address.Bare(u)) {
			continue
		}
		resp, err := v.explorer.Open(ctx, explore.Lead{URL: u, Kind: explore.Schema})
		if err == nil && graphql.Add(d, u, resp.Body) {
			v.sources.GraphQL = append(v.sources.GraphQL, address.Bare(u))
		}
	}
}
