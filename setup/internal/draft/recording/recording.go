// Package recording drafts a definition from a browser recording.
//
// Start with [Draft]. A recording holds a person's tokens and what they typed,
// so the drafter never reads it as it is: it reads a redacted copy, in which calls
// have only shapes, and pages have neither secrets nor what was typed.
package recording

import (
	"cmp"
	"net/url"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
)

// Options are a person's choices, and what the recorder knew beside the entries.
type Options struct {
	draft.Options                   // BaseURL keeps only the calls under it
	Page          *url.URL          // the page that itda started the recording at; nil for an export
	Storage       map[string]string // the signed-in origin's localStorage and sessionStorage
	// Watched says that itda's hidden browser made the calls, which lets out only
	// the POSTs that ask for data.
	Watched bool
	// Tables are the pairs of path segments, such as items/events, whose second names
	// a kind of record. It stays in the path, though it may look like an id.
	Tables []string
}

// A Result is what a recording gave.
type Result struct {
	*draft.Draft
	GraphQL []*url.URL // the endpoints seen, which can be asked for their schema
	// Secrets are the last credentials seen, by the name of their auth entry: a
	// token without its prefix, user:password, a Cookie header or a query value.
	// They are in no other field.
	Secrets map[string]string
	// Calls are the site's own calls without its pages, and without any value that
	// was sent or answered. They are safe to store.
	Calls []har.Entry
	// HasPages is set if the recording held pages too.
	HasPages bool
	// Samples are the calls of each action as they were made, if they were Watched.
	Samples map[string][]har.Entry
}

// Draft drafts the calls and the pages of the one site that entries are of. If
// there are none, the error lists the hosts seen and why calls were skipped.
func Draft(entries []har.Entry, opts Options) (*Result, error) {
	v, err := sortCalls(entries, opts)
	if err != nil {
		return nil, err
	}
	shapes := read(v.redacted())
	shapes.findSessions()
	base := cmp.Or(v.base, v.busiest())
	opts.BaseURL, opts.Name = base.String(), cmp.Or(opts.Name, draft.SiteName(v.home))
	d, err := draft.New("", "", opts.Options)
	if err != nil {
		return nil, err
	}
	d.Header = []string{"Drafted by itda from a recording of " + address.Origin(v.home) + ". It keeps the shape of each call, and no value.",
		"Review it before agents use it: remove the actions they should not call."}
	if !address.SameOrigin(base, v.home) && address.SameSite(base, v.home) {
		d.Spec.Site.SourceURL = address.Origin(v.home)
	}
	r := &drafter{capture: shapes, Result: Result{Draft: d}, base: base, chosen: v.base != nil, options: opts.Options}
	r.isWatched, r.tables = opts.Watched, opts.Tables
	r.addCalls()
	r.addPages()
	v.note(d, opts.Page == nil)
	if len(d.Spec.Operations) == 0 && opts.Include == "" {
		return nil, v.nothingDrafted(d.Notes)
	}
	r.Secrets, r.HasPages = v.secrets(d.Spec), len(shapes.pages) > 0
	for _, c := range shapes.calls {
		if c.isAPI() {
			r.Calls = append(r.Calls, c.Entry)
		}
	}
	if opts.Watched {
		r.Samples = r.samplesIn(v.capture)
	}
	return &r.Result, nil
}

// samplesIn returns each action's calls as they are in the recording that was redacted.
func (r *drafter) samplesIn(whole *capture) map[string][]har.Entry {
	samples := map[string][]har.Entry{}
	for name, calls := range r.samplesOf {
		for _, c := range calls {
			samples[name] = append(samples[name], whole.calls[c.index].Entry)
		}
	}
	return samples
}

// A drafter turns a redacted recording into actions.
type drafter struct {
	*capture
	Result
	base      *url.URL
	chosen    bool // the person gave base
	options   draft.Options
	isWatched bool
	tables    tables

	samplesOf map[string][]*call // by the name of their action
}
