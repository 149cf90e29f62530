// Package webpage drafts a definition from the pages of a site: their lists,
// subjects, embedded data, forms, feeds and downloads.
//
// Start with [Draft]. The caller does the fetching, and [Summarize] and
// [Descriptions] tell it what else is worth fetching. [DraftSite] drafts from a
// whole walk, by kinds of record (kind.go). Nothing here touches the network.
//
// Each page becomes a sourcePage (source.go), whose tree of measured elements is
// searched for the main list (list.go, score.go). A fieldFinder then chooses that
// list's fields (columns.go, parts.go), and a learner those of one record's page
// (learn.go). Forms become searches and changes in forms.go.
package webpage

import (
	"cmp"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

// Draft drafts the actions that pages show. The first page names the site, and
// its main list is the first action. Each read has been tried on its own page.
// A page may also be JSON, a feed or text. Pages that are records of another's
// list, and searches, show what reads of those should return.
func Draft(pages []*extract.Answer, opts draft.Options, searches ...SearchSample) (*draft.Draft, error) {
	return run(pages, searches, opts, true)
}

// DraftShapes is [Draft] for pages from a person's recording. It copies no
// title, id, typed value, choice or hidden value from them.
func DraftShapes(pages []*extract.Answer, opts draft.Options) (*draft.Draft, error) {
	return run(pages, nil, opts, false)
}

// A drafter turns the pages of one site into actions.
type drafter struct {
	*draft.Draft
	keepValues bool
	reads      []*read         // of the pages themselves, which forms and links may yet extend
	changes    map[string]bool // the keys of the forms drafted as changes
	searches   map[string]bool // and of those that a kind's list has taken
}

// newDrafter starts the draft of the site that first is a page of.
func newDrafter(first *sourcePage, opts draft.Options, keepValues bool) (*drafter, error) {
	title := ""
	if keepValues {
		title = first.siteTitle()
	}
	started, err := draft.New(address.Origin(first.URL()), title, opts)
	if err != nil {
		return nil, err
	}
	return &drafter{Draft: started, keepValues: keepValues, changes: map[string]bool{}, searches: map[string]bool{}}, nil
}

func run(pages []*extract.Answer, searches []SearchSample, opts draft.Options, keepValues bool) (*draft.Draft, error) {
	if len(pages) == 0 {
		return nil, types.Errorf(types.BadRequest, "there is no page to draft from").Fix("give the address of a page")
	}
	sources := make([]*sourcePage, len(pages))
	for i, a := range pages {
		sources[i] = newSourcePage(a)
	}
	d, err := newDrafter(sources[0], opts, keepValues)
	if err != nil {
		return nil, err
	}
	recognizeRecords(sources)
	for _, s := range sources {
		if !keepValues {
			s.route = s.route.WithIDs()
		} else if s.parent == nil { // a record's address may spell its title
			d.noteOrigin(s)
		}
		d.readPage(s)
	}
	for _, sample := range searches {
		d.learnSearch(sample)
	}
	d.readRecords()
	d.addAll(sources, d.otherActions(sources))
	return d.Draft, nil
}

func (d *drafter) noteOrigin(s *sourcePage) {
	d.Header = append(d.Header, "Drafted by itda from "+address.Bare(s.URL()))
}

// otherActions returns the actions for each source's forms, feeds and downloads.
// Forms may add inputs to the reads, so this comes before those are added.
func (d *drafter) otherActions(sources []*sourcePage) [][]spec.Operation {
	others := make([][]spec.Operation, len(sources))
	for i, s := range sources {
		others[i] = slices.Concat(d.forms(s), d.feeds(s), d.downloads(s))
	}
	return others
}

// addAll adds the reads that no kind has added, and then the other actions of each source.
func (d *drafter) addAll(sources []*sourcePage, others [][]spec.Operation) {
	for _, r := range d.reads {
		if r.kind == nil {
			d.add(r.source, r.Operation)
		}
	}
	for i, ops := range others {
		for _, op := range ops {
			d.add(sources[i], op)
		}
	}
}

// add adds op, whose path is on the origin of s.
func (d *drafter) add(s *sourcePage, op spec.Operation) {
	readsPage := op.Format() == spec.FormatHTML || op.Form != nil
	if charset := s.AssumedCharset(); charset != "" && readsPage {
		response := *cmp.Or(op.Response, &spec.Response{})
		response.Charset, op.Response = charset, &response
	}
	d.Place(&op, address.Origin(s.URL()))
	d.Add(op)
}
