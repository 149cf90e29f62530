package search

import (
	"slices"
	"strings"
)

// A name is a record's proper name or title, which a search turns into its id.
type name struct {
	kinds       []string // the terms that may say what it names: "project" in "the project Apollo"
	mayBePerson bool
	isOwn       bool // it is "my" something, which a list has sooner than a search
}

func (n name) isA(thing string) bool {
	return slices.ContainsFunc(n.kinds, func(kind string) bool { return newWord(kind).meanings[stem(thing)] > 0 })
}

// nameAt describes the name at clause[i]. One that is being given, as in "a team
// called Blue", does not exist yet.
func nameAt(clause []token, i int) (n name, exists bool) {
	near := func(offset int) string {
		if at := i + offset; at >= 0 && at < len(clause) && !clause[at].isName {
			return clause[at].lower()
		}
		return ""
	}
	before := []string{near(-3), near(-2), near(-1)}
	if isNaming(before...) && !slices.Contains(before, "the") {
		return name{}, false
	}
	written := clause[i].lower()
	n.isOwn = slices.Contains(before, "my") || strings.HasPrefix(strings.TrimLeft(written, quotes), "my ")
	n.kinds = terms(near(-1))
	followsKind := n.kinds != nil && isDeterminer(near(-2))
	isPossessive := strings.HasSuffix(written, "'s") || strings.HasSuffix(written, "’s")
	if !isPossessive {
		n.kinds = append(n.kinds, terms(near(1))...)
	}
	parts := strings.Fields(written)
	isTwoNames := len(parts) == 2 && !isFiller(parts...) && isCapitalized(clause[i].text)
	n.mayBePerson = isTwoNames && !n.isOwn && !followsKind
	if n.mayBePerson && (isPossessive || near(-1) == "by") {
		n.kinds = append(n.kinds, "person")
	}
	return n, true
}
