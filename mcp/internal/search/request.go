package search

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

const (
	maxQuery = 500 // characters
	maxSteps = 6
)

// How closely a word stands for a term.
const (
	asSynonym = 0.8
	asHint    = 0.6
)

// The weight of a word, where an ordinary one has 1.
const (
	asModifier = 0.75 // such as "latest", which more often picks a record than an action
	asPerson   = 0.5  // "person", added for what looks like a person's name
)

// A request is a query taken apart.
type request struct {
	text    string
	steps   []step
	unknown []string
}

// wordCount leaves out names, and verbs such as "get".
func (r request) wordCount() (count int) {
	for _, s := range r.steps {
		for _, w := range s.words {
			if !w.isCommonVerb() {
				count++
			}
		}
	}
	return count
}

// A step is one clause of a request, such as "merge it" in "merge it and delete its branch".
type step struct {
	words       []word
	wantsChange bool
	isQuestion  bool
	hasUnknown  bool // no action has one of its words
	names       []name
	picks       bool // it picks from a list, as with "the first" or "my"
}

// A word is the terms that one word of a request may stand for.
type word struct {
	meanings map[string]float64
	form     string // as typed, in the singular; "" if it has no one term
	weight   float64
	isVerb   bool
	isDone   bool // an action accounts for it
}

func (w word) isCommonVerb() bool {
	return slices.ContainsFunc(commonVerbs, func(verb string) bool { return w.meanings[stem(verb)] > 0 }) && w.isVerb
}

func (s step) speaksOf(term string) bool {
	return slices.ContainsFunc(s.words, func(w word) bool { return w.meanings[term] > 0 })
}

func (index *Index) parse(query string) request {
	query = text.Line(query, maxQuery)
	r := request{text: strings.ToLower(query)}
	for _, clause := range index.clauses(index.tokens(query)) {
		s, unknown := index.parseStep(clause)
		r.steps, r.unknown = append(r.steps, s), append(r.unknown, unknown...)
	}
	return r
}

func (index *Index) knowsAll(s string) bool {
	return !slices.ContainsFunc(terms(s), func(term string) bool { return !index.knows(term) })
}

// knows reports whether some action has term, or a word that it stands for.
func (index *Index) knows(term string) bool {
	return index.counts[term] > 0 ||
		slices.ContainsFunc(vocabulary().synonyms[term], func(synonym string) bool { return index.counts[synonym] > 0 })
}

func (index *Index) parseStep(clause []token) (s step, unknown []string) {
	var plain []string
	for i, t := range clause {
		if !t.isName {
			plain = append(plain, t.text)
			continue
		}
		plain = slices.DeleteFunc(plain, func(w string) bool { return isNaming(w) })
		plain = append(plain, "this") // it is the verb's object
		if n, exists := nameAt(clause, i); exists {
			s.names = append(s.names, n)
		}
	}
	said := strings.Join(plain, " ")
	typed := withoutPreamble(text.Words(said))
	found := queryTerms(strings.Join(typed, " "))
	s.isQuestion = len(typed) > 0 && isQuestion(typed[0])
	s.wantsChange = index.wantsChange(typed, found)
	s.picks = slices.ContainsFunc(typed, func(w string) bool { return isPicking(w) })
	for _, term := range found {
		w := newWord(term)
		if isPicking(term) {
			w.weight = asModifier
		}
		if i := slices.IndexFunc(typed, func(t string) bool { return stem(t) == term }); i >= 0 {
			w.form = text.Singular(typed[i])
		}
		s.words = append(s.words, w)
	}
	for _, w := range typed {
		if !slices.ContainsFunc(queryTerms(w), index.knows) && terms(w) != nil && !isPicking(w) && !text.IsDigits(w) {
			unknown = append(unknown, w)
		}
	}
	if slices.ContainsFunc(s.names, func(n name) bool { return n.mayBePerson }) {
		person := newWord("person")
		person.weight = asPerson
		s.words = append(s.words, person)
	}
	s.hasUnknown = unknown != nil
	s.noteNumber(typed)
	return s, unknown
}

// withoutPreamble drops an opening such as "give me" or "I need", which is about
// neither giving nor the person's own account.
func withoutPreamble(typed []string) []string {
	for len(typed) > 1 && isPolite(typed[0]) {
		typed = typed[1:]
	}
	if len(typed) > 2 && isAsking(typed[0]+"_"+typed[1]) {
		rest := typed[2:]
		if rest[0] == "to" {
			return rest[1:]
		}
		return slices.Concat([]string{"get"}, rest)
	}
	return typed
}

func newWord(term string) word {
	_, isVerb := vocabulary().verbs[term]
	w := word{meanings: map[string]float64{}, weight: 1, isVerb: isVerb}
	for _, synonym := range vocabulary().synonyms[term] {
		w.meanings[synonym] = asSynonym
	}
	w.meanings[term] = 1
	return w
}

// noteNumber leans towards a list for a plural, and away from one for "the issue".
func (s *step) noteNumber(typed []string) {
	if !s.wantsChange && slices.ContainsFunc(typed, isPlural) {
		s.words = append(s.words, word{meanings: map[string]float64{"list": asHint}, weight: 1, isVerb: true})
		return
	}
	if !slices.ContainsFunc(typed, func(w string) bool { return isDeterminer(w) }) {
		return
	}
	for _, w := range s.words {
		if w.meanings["list"] == asSynonym {
			delete(w.meanings, "list")
		}
	}
}

// wantsChange goes by the first verb. A question is a read whatever follows, and
// a first word that takes an object is a verb: "star a repository", "open an issue".
func (index *Index) wantsChange(typed, terms []string) bool {
	if len(terms) == 0 || isQuestion(typed[0]) {
		return false
	}
	_, known := vocabulary().verbs[terms[0]]
	takesObject := len(typed) > 1 && isDeterminer(typed[1])
	switch {
	case typed[0] == "open" && takesObject, slices.Contains(typed, "rid"):
		return true
	case !known && index.isVerbOfChange(typed[0]):
		return true
	case !known && takesObject:
		return !index.onlyReadsHave(terms[0])
	}
	for _, term := range terms {
		if changes, isVerb := vocabulary().verbs[term]; isVerb {
			return changes
		}
	}
	return false
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && stem(word) != word && !isFiller(word)
}
