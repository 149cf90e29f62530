package kb

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

var (
	isIDWord      = text.Set(`id gid uid uuid guid key uri slug number index name code sha`)
	isSurelyAnID  = text.Set(`id gid uid uuid guid uri`)
	isOwnAccount  = text.Set(`me myself self whoami user`)
	isSuggestions = text.Set(`typeahead autocomplete`)
)

// IsSearch reports whether a read finds records by words, as its name or path says.
func IsSearch(op *spec.Operation) bool {
	return saysSearch(op.Name + " " + path.Base(route(op.Path)))
}

func saysSearch(s string) bool {
	said := text.Words(s)
	return words.Of(said...).Has(words.Search) || isSuggestions(said...)
}

// namesRecord reports whether in picks one of the site's records.
func namesRecord(op *spec.Operation, in spec.Input) bool {
	if len(in.Allowed()) > 0 {
		return false
	}
	said := nouns(in.Name)
	return strings.Contains(op.Path, "{"+in.Name+"}") || len(said) > 0 && isSurelyAnID(said[len(said)-1])
}

// thingLists knows which reads list which things, going by their routes and names
// alone. That is all there is to go by before a read has been tried.
type thingLists struct {
	isThing  map[string]bool // some action takes the id of one
	byThing  map[string][]thingList
	searches []thingList // for anything
	rankings map[string][]thingList
}

type thingList struct {
	op      *spec.Operation
	takes   []string // the things whose ids it needs itself
	byRoute bool     // its route names the thing, and not only its description
}

func newThingLists(def *spec.Spec) *thingLists {
	lists := &thingLists{
		isThing: map[string]bool{}, byThing: map[string][]thingList{}, rankings: map[string][]thingList{},
	}
	for i := range def.Operations {
		for _, thing := range thingsTaken(&def.Operations[i]) {
			lists.isThing[thing] = true
		}
	}
	return lists
}

func thingsTaken(op *spec.Operation) (things []string) {
	for _, in := range op.CallerInputs() {
		if in.Required && namesRecord(op, in) {
			things = append(things, thingsNamed(op, in)[0])
		}
	}
	return things
}

// thingsNamed returns what an input may be the id of, likeliest first: issue_id
// names an issue, and so do the id in /issues/{id} and that of get-issue.
func thingsNamed(op *spec.Operation, in spec.Input) []string {
	named := nouns(in.Name)
	own := slices.DeleteFunc(slices.Clone(named), func(word string) bool { return isIDWord(word) })
	before, _, isInPath := strings.Cut(op.Path, "{"+in.Name+"}")
	literal := slices.DeleteFunc(strings.Split(route(before), "/"), isPlaceholder)
	inRoute := slices.DeleteFunc(nouns(strings.Join(literal, " ")), func(word string) bool { return len(word) == 1 })
	switch len(own) {
	case 0:
		if isInPath {
			return slices.Concat(last(inRoute), last(nouns(op.Name)), []string{""})
		}
		return slices.Concat(last(inRoute), last(nouns(op.Name)), nouns(in.Desc), []string{""})
	case len(named): // a word such as "owner" says less than the route
		return slices.Concat(last(inRoute), last(own))
	default:
		return slices.Concat(last(own), last(inRoute))
	}
}

func (lists *thingLists) add(op *spec.Operation) {
	tail, isOneRecord := routeTail(op)
	list := thingList{op: op, takes: thingsTaken(op), byRoute: !isOneRecord}
	var things []string
	for _, segment := range slices.Backward(tail) {
		if things = lists.thingsIn(segment); things != nil {
			break
		}
	}
	if len(tail) == 1 && isOwnAccount(tail[0]) {
		things = []string{"user"}
	}
	endsInSearch := saysSearch(path.Base(route(op.Path)))
	if things == nil && endsInSearch {
		lists.addSearch(list)
		return
	}
	for _, thing := range things {
		lists.byThing[thing] = append(lists.byThing[thing], list)
	}
	if things != nil && !IsSearch(op) {
		return
	}
	list.byRoute = IsSearch(op)
	for _, thing := range lists.thingsIn(op.Name + " " + op.Desc) {
		if !slices.Contains(things, thing) {
			lists.byThing[thing] = append(lists.byThing[thing], list)
		}
	}
}

// addSearch adds a search whose route names no thing. It is for those that its
// description or its choices name, or else for anything.
func (lists *thingLists) addSearch(list thingList) {
	said := list.op.Desc
	for _, in := range list.op.CallerInputs() {
		said += " " + choicesOf(in)
	}
	things := lists.thingsIn(said)
	if things == nil {
		lists.searches = append(lists.searches, list)
	}
	for _, thing := range things {
		lists.byThing[thing] = append(lists.byThing[thing], list)
	}
}

func choicesOf(in spec.Input) string { return string(jsontree.Encode(jsontree.Array(in.Allowed()))) }

// routeTail returns the segments of op's path that follow its last id, with the
// choices of any input among them.
func routeTail(op *spec.Operation) (tail []string, endsInID bool) {
	for segment := range strings.SplitSeq(strings.Trim(route(op.Path), "/"), "/") {
		if !isPlaceholder(segment) {
			tail, endsInID = append(tail, segment), false
			continue
		}
		_, in := op.Input(strings.Trim(segment, "{}"))
		if in == nil || len(in.Allowed()) == 0 {
			tail, endsInID = nil, true
			continue
		}
		tail = append(tail, choicesOf(*in))
	}
	return tail, endsInID
}

func (lists *thingLists) thingsIn(s string) (things []string) {
	for _, noun := range nouns(s) {
		if lists.isThing[noun] && !slices.Contains(things, noun) {
			things = append(things, noun)
		}
	}
	return things
}

// need returns the reads that list what in names, those that need least first.
func (lists *thingLists) need(op *spec.Operation, in spec.Input) Need {
	need := Need{Input: in.Name}
	if !namesRecord(op, in) {
		return need
	}
	things := thingsNamed(op, in)
	listed := slices.IndexFunc(things, func(thing string) bool { return lists.byThing[thing] != nil })
	need.Thing = things[max(listed, 0)]
	for _, list := range lists.ranked(need.Thing, thingsTaken(op)) {
		if len(need.Sources) == maxSources {
			break
		}
		if list.op != op {
			need.Sources = append(need.Sources, Source{Action: list.op.Name})
		}
	}
	return need
}

// ranked returns the lists of thing, for a caller that has ids of the given things.
// Most actions of a large API ask the same, so each answer is kept.
func (lists *thingLists) ranked(thing string, given []string) []thingList {
	question := thing + " " + strings.Join(given, " ")
	if known, ok := lists.rankings[question]; ok {
		return known
	}
	candidates := slices.Concat(lists.byThing[thing], lists.searches)
	candidates = slices.DeleteFunc(candidates, func(list thingList) bool { return slices.Contains(list.takes, thing) })
	slices.SortStableFunc(candidates, func(a, b thingList) int { return cmp.Compare(a.effort(given), b.effort(given)) })
	best := slices.Clone(candidates[:min(len(candidates), maxSources+1)]) // one may be the asker itself
	lists.rankings[question] = best
	return best
}

// effort is how far out of the way list is, for a caller that has ids of the given things.
func (list thingList) effort(given []string) int {
	const otherID, unsure = 10, 5 // as against one for each segment of the route
	effort := 0
	for segment := range strings.SplitSeq(list.op.Path, "/") {
		if !isPlaceholder(segment) {
			effort++
		}
	}
	for _, thing := range list.takes {
		if slices.Contains(given, thing) {
			effort-- // it lists them within the same parent
		} else {
			effort += otherID
		}
	}
	if !list.byRoute {
		effort += unsure
	}
	return effort
}

func isPlaceholder(segment string) bool { return strings.Contains(segment, "{") }

// nouns returns s's words in the singular.
func nouns(s string) []string {
	found := text.Words(s)
	for i, word := range found {
		switch word {
		case "ids", "uris":
			found[i] = strings.TrimSuffix(word, "s")
		case "username":
			found[i] = "user"
		default:
			found[i] = text.Singular(word)
		}
	}
	return found
}

func last(words []string) []string { return words[max(len(words)-1, 0):] }
