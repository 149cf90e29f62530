package search

import (
	"math"
	"slices"
	"strings"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/types/spec"
)

// How likely it is that an id has to be looked up.
const (
	forAName   = 0.9  // the request has a name
	forAPick   = 0.8  // it asks for the first, the latest or the like
	forUnknown = 0.4  // it has words that no action has, perhaps a name in lower case
	forNothing = 0.15 // the caller may well have the id already
	forAChain  = 0.7  // the id is for a read which itself only gives an id
)

// How likely it is that a list or a search is followed by a read of what it found.
const (
	forAQuestion = 0.7
	forAnyList   = 0.15
)

// How much one read is preferred to another, where a plain list has 1.
const (
	searchForName    = 4.0
	searchForKind    = 3.0 // times that, if it searches for the name's kind
	searchForUnknown = 1.5
	searchUnasked    = 0.3
	spokenOf         = 8.0 // at most, for a read that has the request's words
	sameRoute        = 2.0 // the list that a change adds to or takes from
	ownRecord        = 2.0 // of the reads that take an id, that of the record itself
	furtherDown      = 0.5 // is lost for each place in the order of sources
)

const (
	negligible = 0.01 // a chance that is not passed on
	maxChain   = 3    // reads that give one another's ids
)

// addSources passes e's chance on to the reads that give its ids.
func (p *plan) addSources(found map[*entry]float64, e *entry, s step, chance float64, depth int) {
	if chance < negligible || depth == maxChain {
		return
	}
	var things []string
	for _, need := range e.Needs {
		if slices.Contains(things, need.Thing) { // as with an owner and a repository
			continue
		}
		things = append(things, need.Thing)
		for _, source := range p.weighSources(e, need, s) {
			passed := chance * s.looksUp(need.Thing) * source.value
			found[source.entry] += passed
			p.addSources(found, source.entry, s, passed*forAChain, depth+1)
		}
	}
}

// looksUp is how likely it is that the id of a thing has to be looked up for s.
func (s step) looksUp(thing string) float64 {
	switch {
	case s.names != nil:
		return forAName
	case s.picks && s.speaksOf(stem(thing)):
		return forAPick
	case s.hasUnknown && s.speaksOf(stem(thing)):
		return forUnknown
	}
	return forNothing
}

// followUps are the reads that take an id from a likely list or search. Those
// rarely answer a question alone, and the words may not say what comes next.
func (p *plan) followUps(s step, likely map[*entry]float64) map[*entry]float64 {
	found := map[*entry]float64{}
	goesOn := forAnyList
	if !s.wantsChange && (s.hasUnknown || s.isQuestion && s.names != nil) {
		goesOn = forAQuestion
	}
	for _, source := range p.entries {
		if likely[source] < negligible {
			continue
		}
		var takers []choice
		var taken float64
		for _, e := range source.takers {
			weight := 1 + p.fit(s, e)/p.rarityAmong(1)
			if strings.HasSuffix(e.Op.Path, "}") || strings.Contains(e.Op.Path, "}.") {
				weight *= ownRecord
			}
			takers, taken = append(takers, choice{e, weight}), max(taken, likely[e])
		}
		for _, c := range shares(takers, 2) {
			found[c.entry] += likely[source] * goesOn * (1 - taken/2) * c.value
		}
	}
	return found
}

// weighSources says how likely s is to use each read that meets a need of e.
func (p *plan) weighSources(e *entry, need kb.Need, s step) []choice {
	left := s.without(e)
	var sources []choice
	for place, source := range p.sources(e, need) {
		weight := 1 / (1 + furtherDown*float64(place))
		// What is searched for is the record itself, and not the project that holds it.
		isForParent := need.Thing != e.Needs[len(e.Needs)-1].Thing && !slices.Contains(source.about, stem(need.Thing))
		switch {
		case source.isSearch && isForParent:
			weight = searchUnasked
		case source.isSearch:
			weight = searchWeight(source, need.Thing, s.about(need.Thing, e))
		}
		if source.Op.Path == e.Op.Path {
			weight *= sameRoute
		}
		fit := p.fit(left, source) / p.rarityAmong(1)
		sources = append(sources, choice{source, weight * (1 + spokenOf*fit*fit)})
	}
	sortChoices(sources)
	return shares(sources, 2)
}

// about returns s without the names that are of another thing that e takes: in
// "the page Handbook", Handbook is not the project.
func (s step) about(thing string, e *entry) step {
	s.names = slices.DeleteFunc(slices.Clone(s.names), func(n name) bool {
		return !n.isA(thing) && slices.ContainsFunc(e.things(), n.isA)
	})
	return s
}

func searchWeight(search *entry, thing string, s step) float64 {
	isForThing := search.weights[stem(thing)] > 0
	weight := searchUnasked
	if s.hasUnknown && !s.picks && s.speaksOf(stem(thing)) && isForThing {
		weight = searchForUnknown
	}
	for _, n := range s.names {
		switch {
		case n.isOwn:
		case n.isA(thing) && isForThing:
			weight = max(weight, searchForName*searchForKind)
		default:
			weight = max(weight, searchForName)
		}
	}
	return weight
}

// searchesFor says which search finds a name: one for its kind, or else one that
// the likely actions take their ids from, or else one that serves many.
func (p *plan) searchesFor(n name, s step, likely map[*entry]float64) map[*entry]float64 {
	if n.isOwn {
		return nil
	}
	sites := map[*spec.Site]float64{}
	for e, chance := range likely {
		sites[e.Site] = max(sites[e.Site], chance)
	}
	var searches []choice
	for _, e := range p.searches {
		weight := math.Sqrt(float64(1+e.serves)) * (1 + spokenOf*likely[e]) * (negligible + sites[e.Site])
		if slices.ContainsFunc(e.gives, n.isA) {
			weight *= searchForKind
		}
		searches = append(searches, choice{e, weight})
	}
	found := map[*entry]float64{}
	for _, c := range shares(searches, 1) {
		found[c.entry] = forAName * c.value
	}
	return found
}

// suppliers returns the likeliest read for each id that e takes.
func (p *plan) suppliers(e *entry) []Supplier {
	var whole step
	for _, s := range p.steps {
		whole.words, whole.names = append(whole.words, s.words...), append(whole.names, s.names...)
		whole.hasUnknown, whole.picks = whole.hasUnknown || s.hasUnknown, whole.picks || s.picks
	}
	var suppliers []Supplier
	for _, need := range e.Needs {
		if sources := p.weighSources(e, need, whole); len(sources) > 0 {
			suppliers = append(suppliers, Supplier{need.Input, sources[0].Name()})
		}
	}
	return suppliers
}
