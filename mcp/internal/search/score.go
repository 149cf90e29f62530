package search

import (
	"math"
	"net/http"
	"slices"

	"github.com/itda-go/itda/types"
)

// What is left of an action's score when it does not do as asked.
const (
	unaskedChange = 0.65
	onlyReads     = 0.7
	takesNoID     = 0.8 // it cannot be about the record that is named
	unaskedDelete = 0.75
)

// otherForm is how closely "followed" stands for "follow".
const otherForm = 0.8

// score is high when e accounts for the step's rare words, and the step for most
// of e's name: "list issues" is more list-issues than list-issue-labels.
func (index *Index) score(s step, e *entry) float64 {
	score := index.fit(s, e)
	switch changes := e.Effect != types.Read; {
	case changes && !s.wantsChange:
		score *= unaskedChange
	case !changes && s.wantsChange:
		score *= onlyReads
	}
	if e.Op.Method == http.MethodDelete && !s.speaksOf(stem("delete")) {
		score *= unaskedDelete
	}
	hasName := slices.ContainsFunc(s.names, func(n name) bool { return !n.isOwn })
	if hasName && e.Effect == types.Read && e.Needs == nil {
		score *= takesNoID
	}
	return score
}

// fit is score by the words alone.
func (index *Index) fit(s step, e *entry) float64 {
	var matched float64
	for _, w := range s.words {
		if match := e.match(w); match > 0 {
			matched += match * w.weight * index.rarity(w.meanings)
		}
	}
	if matched == 0 {
		return 0
	}
	return matched * (1 + index.focus(s, e))
}

// match is how surely e has w, from 0 to 1.
func (e *entry) match(w word) float64 {
	var best float64
	for term, closeness := range w.meanings {
		if closeness == 1 && w.form != "" && !e.forms[w.form] {
			closeness = otherForm
		}
		best = max(best, closeness*e.weights[term])
	}
	return best
}

// focus is the share of what e is about that s speaks of.
func (index *Index) focus(s step, e *entry) float64 {
	asked, all := 0.0, 1.0
	for _, term := range e.about {
		rarity := index.rarityAmong(float64(index.counts[term]))
		all += rarity
		if s.speaksOf(term) {
			asked += rarity
		}
	}
	return asked / all
}

// rarity is the inverse document frequency of a word. All its meanings share
// one, so that a rare synonym does not outrank the word itself.
func (index *Index) rarity(meanings map[string]float64) float64 {
	count := 1.0
	for term, closeness := range meanings {
		count = max(count, closeness*float64(index.counts[term]))
	}
	return index.rarityAmong(count)
}

func (index *Index) rarityAmong(count float64) float64 {
	return math.Log(1 + float64(len(index.entries))/count)
}

// isVerbOfChange reports whether word is a verb of the API's own, such as "merge":
// changes have it in just that form, and no read does.
func (index *Index) isVerbOfChange(word string) bool {
	found := false
	for _, e := range index.entries {
		if e.forms[word] && e.weights[stem(word)] >= inDesc {
			if e.Effect == types.Read {
				return false
			}
			found = true
		}
	}
	return found
}

func (index *Index) onlyReadsHave(term string) bool {
	return index.isAbout(term, false) && !index.isAbout(term, true)
}

func (index *Index) isAbout(term string, ofAChange bool) bool {
	return slices.ContainsFunc(index.entries, func(e *entry) bool {
		return e.weights[term] >= inDesc && ofAChange == (e.Effect != types.Read)
	})
}
