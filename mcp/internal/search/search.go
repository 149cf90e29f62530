// Package search finds the actions that a request in plain words needs.
//
// Build an index with [New] and ask it with [Index.Find]. A request is read as
// steps (request.go), each step is matched with actions by its words (score.go),
// and an action that takes an id brings along the read that gives it (ids.go).
// plan.go adds those up to how likely each action is to be needed.
package search

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// How much a word counts, by where an action has it.
const (
	inName    = 1.0
	inDesc    = 0.9
	inSubject = 0.9 // the end of its path
	inMethod  = 0.7
	inSite    = 0.7
	inPath    = 0.6
	inInputs  = 0.35
	inChoices = 0.3 // of an input
	inReturns = 0.3
)

// An Action is one that can be found.
type Action struct {
	Site    *spec.Site
	Op      *spec.Operation
	Effect  types.Effect
	Needs   []kb.Need
	Returns []string // the names of its fields
}

// Name returns a's full name.
func (a Action) Name() string { return a.Site.Name + "." + a.Op.Name }

// An Index holds actions by their words.
type Index struct {
	entries  []*entry
	byName   map[string]*entry
	counts   map[string]int // of the actions that have each term
	searches []*entry
}

type entry struct {
	Action
	weights  map[string]float64
	about    []string        // the terms that say what it is for
	forms    map[string]bool // its words before stemming
	isSearch bool
	gives    []string // the things whose ids it gives to other actions
	takers   []*entry // the reads that need no id but one that it gives
	serves   int      // how many inputs those go to
}

// New indexes actions.
func New(actions []Action) *Index {
	index := &Index{byName: map[string]*entry{}, counts: map[string]int{}}
	for _, a := range actions {
		e := newEntry(a)
		for term := range e.weights {
			index.counts[term]++
		}
		if e.isSearch {
			index.searches = append(index.searches, e)
		}
		index.entries = append(index.entries, e)
		index.byName[e.Name()] = e
	}
	for _, e := range index.entries {
		for _, need := range e.Needs {
			for _, source := range index.sources(e, need) {
				source.serves++
				if e.Effect == types.Read && len(e.things()) == 1 && !slices.Contains(source.takers, e) {
					source.takers = append(source.takers, e)
				}
				if !slices.Contains(source.gives, need.Thing) {
					source.gives = append(source.gives, need.Thing)
				}
			}
		}
	}
	return index
}

// sources returns the reads that meet one of e's needs.
func (index *Index) sources(e *entry, need kb.Need) []*entry {
	var sources []*entry
	for _, s := range need.Sources {
		if source := index.byName[e.Site.Name+"."+s.Action]; source != nil {
			sources = append(sources, source)
		}
	}
	return sources
}

func newEntry(a Action) *entry {
	e := &entry{
		Action:   a,
		weights:  map[string]float64{},
		forms:    map[string]bool{},
		isSearch: a.Effect == types.Read && kb.IsSearch(a.Op),
	}
	add := func(s string, weight float64) []string {
		for _, w := range text.Words(s) {
			e.forms[text.Singular(w)] = true
		}
		found := terms(s)
		for _, term := range found {
			e.weights[term] = max(e.weights[term], weight)
		}
		return found
	}
	isInput := func(segment string) bool { return strings.HasPrefix(segment, "{") }
	route := slices.DeleteFunc(strings.Split(a.Op.Path, "/"), isInput)
	e.about = slices.Concat(add(a.Op.Name, inName), add(route[len(route)-1], inSubject))
	slices.Sort(e.about)
	e.about = slices.Compact(e.about)
	add(a.Op.Desc, inDesc)
	add(a.verb(), inMethod)
	add(a.Site.Name+" "+a.Site.Title, inSite)
	add(strings.Join(route, " "), inPath)
	add(strings.Join(a.Returns, " "), inReturns)
	for _, in := range a.Op.CallerInputs() {
		add(in.Name, inInputs)
		weight := inChoices
		if strings.Contains(a.Op.Path, "{"+in.Name+"}") {
			weight = inPath
		}
		for _, choice := range in.Allowed() {
			add(jsontree.Text(choice), weight)
		}
	}
	return e
}

// things returns what e takes the ids of.
func (e *entry) things() (things []string) {
	for _, need := range e.Needs {
		if !slices.Contains(things, need.Thing) { // an owner and a repository name one thing
			things = append(things, need.Thing)
		}
	}
	return things
}

// verb is what a's method says that it does.
func (a Action) verb() string {
	switch {
	case a.Effect == types.Read:
		return "get"
	case a.Op.Method == http.MethodDelete:
		return "delete"
	case a.Op.Method == http.MethodPut, a.Op.Method == http.MethodPatch:
		return "update"
	}
	return "create"
}

// A Hit is an action that a request may need.
type Hit struct {
	Action
	// Suppliers are the reads that give its ids, as suits the request.
	Suppliers []Supplier
}

// A Supplier is the read to call for one input.
type Supplier struct{ Input, Action string }

// A Result is what a request found.
type Result struct {
	Hits    []Hit // best first; none if nothing fits
	Matches int   // how many there are, past the limit too
	// Unknown has the words that no action has, if they are half the request or more.
	Unknown []string
}

// Find returns up to limit actions for query. With no query, it lists them all.
func (index *Index) Find(query string, limit int) Result {
	r := index.parse(query)
	p := newPlan(index, r)
	found := index.entries
	if strings.TrimSpace(query) != "" {
		found = p.rank()
	}
	result := Result{Matches: len(found)}
	if 2*len(r.unknown) >= r.wordCount() {
		result.Unknown = r.unknown
	}
	for _, e := range found[:min(len(found), limit)] {
		result.Hits = append(result.Hits, Hit{e.Action, p.suppliers(e)})
	}
	return result
}

// A choice is an action with a number: its score, or how likely it is.
type choice struct {
	*entry
	value float64
}

func sortChoices(choices []choice) {
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.value, a.value) })
}
