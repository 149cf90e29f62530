package search

import (
	"math"
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/types"
)

// How scores become likelihoods.
const (
	sharpness = 7.0  // the power that a score is raised to
	runnerUp  = 0.2  // at most, for any action with the words: the best may be the wrong one
	accounted = 0.15 // what is left of a word's weight once an action has it
	otherSite = 0.5  // for an action on another site than the step's first
	connected = 1.5  // for an action that gives or takes the ids of one already chosen
)

const (
	maxActions = 3  // of one step, beside those that give ids
	maxPlanned = 10 // past these the plan has most likely failed, so words alone decide
)

// A plan weighs how likely one request is to need each action.
type plan struct {
	*Index
	request
	likely map[*entry]float64
	best   *entry // for the first step
}

func newPlan(index *Index, r request) *plan {
	return &plan{Index: index, request: r, likely: map[*entry]float64{}}
}

// rank returns the actions that the request may need, likeliest first.
func (p *plan) rank() []*entry {
	if !p.fitsAny() {
		return nil
	}
	for _, s := range p.steps {
		likely := p.weighStep(s)
		for e, chance := range likely {
			p.likely[e] = either(p.likely[e], chance)
		}
	}
	var ranked []choice
	for _, e := range p.entries {
		if p.likely[e] > 0 {
			ranked = append(ranked, choice{e, p.likely[e]})
		}
	}
	sortChoices(ranked)
	if len(ranked) > maxPlanned {
		p.sortByWords(ranked[maxPlanned:])
	}
	first := p.best
	if i := slices.IndexFunc(p.entries, func(e *entry) bool { return p.text == e.Op.Name || p.text == e.Name() }); i >= 0 {
		first = p.entries[i]
	}
	var entries []*entry
	if first != nil {
		entries = append(entries, first)
	}
	for _, c := range ranked {
		if c.entry != first {
			entries = append(entries, c.entry)
		}
	}
	return entries
}

func (p *plan) sortByWords(choices []choice) {
	for i, c := range choices {
		choices[i].value = 0
		for _, s := range p.steps {
			choices[i].value = max(choices[i].value, p.score(s, c.entry))
		}
	}
	sortChoices(choices)
}

// fitsAny is false when the actions have no more of the request than "get" or "add".
func (p *plan) fitsAny() bool {
	for _, s := range p.steps {
		if s.names != nil && p.searches != nil {
			return true
		}
		for _, w := range s.words {
			isMatched := slices.ContainsFunc(p.entries, func(e *entry) bool { return e.match(w) > 0 })
			if isMatched && (!w.isCommonVerb() || p.unknown == nil) {
				return true
			}
		}
	}
	return false
}

// either is the chance of one thing or another.
func either(a, b float64) float64 { return a + b - a*b }

// weighStep takes the best action for s, then the best for the words that are
// left, and so on: "the comments of the newest issue" needs two.
func (p *plan) weighStep(s step) map[*entry]float64 {
	likely := map[*entry]float64{}
	add := func(found map[*entry]float64) {
		for e, chance := range found {
			likely[e] = either(likely[e], min(chance, 1))
		}
	}
	var chosen []*entry
	var firstScore float64
	left := s
	for range maxActions {
		scored := p.scoreAll(left, chosen)
		if len(scored) == 0 {
			break
		}
		best := scored[0]
		certainty := 1.0
		if chosen == nil {
			firstScore = best.value
		} else {
			certainty = min(1, best.value/firstScore)
		}
		if p.best == nil {
			p.best = best.entry
		}
		found := map[*entry]float64{}
		if chosen == nil {
			for _, c := range scored {
				share := c.value / best.value
				found[c.entry] = runnerUp * share * share
			}
		}
		for _, c := range shares(scored, sharpness) {
			found[c.entry] += certainty * c.value
			p.addSources(found, c.entry, s, certainty*c.value, 0)
		}
		add(found)
		chosen = append(chosen, best.entry)
		left = left.without(best.entry)
	}
	for _, n := range s.names {
		add(p.searchesFor(n, s, likely))
	}
	add(p.followUps(s, likely))
	return likely
}

// scoreAll returns the actions that have words of s, best first.
func (p *plan) scoreAll(s step, chosen []*entry) []choice {
	var scored []choice
	for _, e := range p.entries {
		score := p.score(s, e)
		addsNothing := chosen != nil && !slices.ContainsFunc(s.words, func(w word) bool {
			return !w.isDone && e.match(w) > 0
		})
		if score == 0 || addsNothing || slices.Contains(chosen, e) {
			continue
		}
		if slices.ContainsFunc(chosen, func(other *entry) bool { return e.supplies(other) || other.supplies(e) }) {
			score *= connected
		}
		if chosen != nil && e.Site != chosen[0].Site {
			score *= otherSite
		}
		scored = append(scored, choice{e, score})
	}
	sortChoices(scored)
	return scored
}

func (e *entry) supplies(other *entry) bool {
	return e.Site == other.Site &&
		slices.ContainsFunc(other.Needs, func(need kb.Need) bool { return slices.Contains(e.gives, need.Thing) })
}

// without returns what is left of s once e has done its part.
func (s step) without(e *entry) step {
	s.words = slices.Clone(s.words)
	s.wantsChange = s.wantsChange && e.Effect == types.Read
	for i, w := range s.words {
		isTheChange := s.wantsChange && i == 0
		if !isTheChange && (w.isVerb || e.match(w) >= inPath) {
			s.words[i].weight, s.words[i].isDone = w.weight*accounted, true
		}
	}
	return s
}

// shares turns scores into chances that add up to one.
func shares(choices []choice, power float64) []choice {
	var sum float64
	for i, c := range choices {
		choices[i].value = math.Pow(c.value, power)
		sum += choices[i].value
	}
	for i := range choices {
		choices[i].value /= sum
	}
	return choices
}
