package route

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// IsNumber reports whether s is digits and nothing else.
func IsNumber(s string) bool { return text.IsDigits(s) }

// IsID reports whether s names one record by its looks alone. It takes more for an
// id than [address.IsID], by which links are judged safe. Words of routes
// that have a digit, such as v2, oauth2 and i18n, do not.
func IsID(s string) bool {
	before, after, dashed := strings.Cut(s, "-")
	isKey := dashed && IsNumber(after) && before == strings.ToUpper(before) // PROJ-7
	isNumberedSlug := dashed && IsNumber(before)                            // 7-hello
	switch {
	case address.IsID(s), isKey, isNumberedSlug:
		return true
	case IsRouteWord(s), versionPattern().MatchString(s):
		return false
	}
	return strings.ContainsAny(s, "@ ") || isCode(s)
}

// isCode reports whether s has too many digits, or changes between digits and
// cases too often, to be words.
func isCode(s string) bool {
	digits, capitals, switches := 0, 0, 0
	var previous rune
	for i, r := range s {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsUpper(r) {
			capitals++
		}
		isHump := unicode.IsUpper(r) && unicode.IsLower(previous)
		if i > 0 && (isHump || unicode.IsDigit(r) != unicode.IsDigit(previous)) {
			switches++
		}
		previous = r
	}
	isRandom := len(s) >= 16 && switches >= 4 && 5*(capitals+digits) >= 2*len(s)
	return digits >= 4 || digits >= 2 && switches >= 3 || isRandom
}

// IsIDAt reports whether the ith segment of r is an id. The version of an API
// is not, as in /api/2/issue and /1/boards.
func (r Route) IsIDAt(i int) bool {
	segment := r.Segments[i].Text()
	if !IsID(segment) {
		return false
	}
	before, after := "", ""
	if i > 0 {
		before = r.Segments[i-1].Value
	}
	if i+1 < len(r.Segments) {
		after = r.Segments[i+1].Value
	}
	return after == "" || !IsPrefix(segment, before) && !isRootVersion(i, segment, after)
}

// isRootVersion tells the 1 of /1/boards from the 7 of /7/edit.
func isRootVersion(place int, segment, after string) bool {
	return place == 0 && len(segment) == 1 && IsNumber(segment) && NamesMany(after) && !IsRouteWord(after)
}

func (p Part) holdsID() bool { return IsIDKey(p.Key) && IsID(p.Value) }

// EndsInID reports whether r is the address of one numbered thing.
func (r Route) EndsInID() bool {
	last := len(r.Segments) - 1
	if last > 0 && r.Segments[last].Value == "" {
		last--
	}
	_, isPaged := r.Paged()
	return r.IsIDAt(last) && !isPaged || slices.ContainsFunc(r.Query, Part.holdsID)
}

// WithIDs returns r with an input for each part that is plainly a record's id.
// The last is called id, and the others as [Route.WithNamedIDs] calls them.
func (r Route) WithIDs() Route {
	r = r.Clone()
	for i, p := range slices.Backward(r.Query) {
		if p.holdsID() && len(r.Inputs()) == 0 {
			r.Query[i].Input = "id"
		}
	}
	for i, p := range slices.Backward(r.Segments) {
		if p.Input == "" && r.IsIDAt(i) && len(r.Inputs()) == 0 {
			r.Segments[i].Input = "id"
		}
	}
	return r.WithNamedIDs()
}

// WithNamedIDs returns r with an input for each id in its path, named after
// what precedes it: /issues/{issue_id}.
func (r Route) WithNamedIDs() Route {
	r = r.Clone()
	owner := ""
	for i, p := range r.Segments {
		switch {
		case p.Input != "":
		case r.IsIDAt(i):
			r.Claim(&r.Segments[i], idName(owner))
		default:
			owner = p.Text()
		}
	}
	return r
}

func idName(owner string) string {
	words := slices.DeleteFunc(text.Words(owner), IsNumber)
	name := text.Singular(strings.Join(words, "_")) + "_id"
	isLatin := !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	if len(words) == 0 || !isLatin || redact.IsCredentialName(name) { // /sessions/7
		return "id"
	}
	return name
}
