// Package search finds the actions that answer a request in plain words.
//
// Build an index with [New] and ask it with [Index.Find]. An action ranks high
// when it accounts for the request's rare words, and when the request accounts
// for most of its name: "list issues" is more list-issues than list-issue-labels.
package search

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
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
)

// An Action is one that can be found.
type Action struct {
	Site   *spec.Site
	Op     *spec.Operation
	Effect types.Effect
}

// Name returns a's full name.
func (a Action) Name() string { return a.Site.Name + "." + a.Op.Name }

// An Index holds actions by their words.
type Index struct {
	entries []entry
	counts  map[string]int // of the actions that have each term
}

type entry struct {
	Action
	weights map[string]float64
	about   []string // the terms that say what it is for
}

// New indexes actions.
func New(actions []Action) *Index {
	index := &Index{counts: map[string]int{}}
	for _, a := range actions {
		e := newEntry(a)
		for term := range e.weights {
			index.counts[term]++
		}
		index.entries = append(index.entries, e)
	}
	return index
}

func newEntry(a Action) entry {
	e := entry{Action: a, weights: map[string]float64{}}
	add := func(s string, weight float64) []string {
		found := terms(s)
		for _, term := range found {
			e.weights[term] = max(e.weights[term], weight)
		}
		return found
	}
	route := slices.DeleteFunc(strings.Split(a.Op.Path, "/"), func(segment string) bool { return strings.HasPrefix(segment, "{") })
	e.about = slices.Concat(add(a.Op.Name, inName), add(route[len(route)-1], inSubject))
	slices.Sort(e.about)
	e.about = slices.Compact(e.about)
	add(a.Op.Desc, inDesc)
	add(a.verb(), inMethod)
	add(a.Site.Name+" "+a.Site.Title, inSite)
	add(strings.Join(route, " "), inPath)
	for _, in := range a.Op.CallerInputs() {
		add(in.Name, inInputs)
	}
	return e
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

// Find returns the actions that match query, best first. With no words to go
// by, it returns them all.
func (index *Index) Find(query string) []Action {
	type hit struct {
		Action
		score float64
	}
	r := parseRequest(query)
	var hits []hit
	for _, e := range index.entries {
		if score := index.score(r, e); score > 0 || strings.TrimSpace(query) == "" {
			hits = append(hits, hit{e.Action, score})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	actions := make([]Action, len(hits))
	for i, h := range hits {
		actions[i] = h.Action
	}
	return actions
}

func (index *Index) score(r request, e entry) float64 {
	if r.text == e.Op.Name || r.text == e.Name() {
		return math.Inf(1)
	}
	var matched float64
	for _, meanings := range r.words {
		var best float64
		for term, closeness := range meanings {
			best = max(best, closeness*e.weights[term])
		}
		matched += best * index.rarity(meanings)
	}
	if matched == 0 {
		return 0
	}
	score := matched * (1 + index.focus(r, e))
	if r.wantsChange != (e.Effect != types.Read) {
		score *= 0.75
	}
	if e.Op.Method == http.MethodDelete && !r.speaksOf(stem("delete")) {
		score *= 0.75
	}
	return score
}

// focus is the share of what e is about that r speaks of.
func (index *Index) focus(r request, e entry) float64 {
	asked, all := 0.0, 1.0
	for _, term := range e.about {
		rarity := index.rarity(meanings{term: 1})
		all += rarity
		if r.speaksOf(term) {
			asked += rarity
		}
	}
	return asked / all
}

// rarity is the inverse document frequency of a word. All its meanings share
// one, so that a rare synonym does not outrank the word itself.
func (index *Index) rarity(m meanings) float64 {
	count := 1.0
	for term, closeness := range m {
		count = max(count, closeness*float64(index.counts[term]))
	}
	return math.Log(1 + float64(len(index.entries))/count)
}
