package route

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// A Doubt says how likely the words of a path are to be a site's values, by
// where the path was found.
type Doubt int

// The doubts, least first.
const (
	Declared Doubt = iota // a reference lists it as a route
	Sampled               // an example, or an address that someone typed
	Linked                // a page's link, which may lead to any record
	Listed                // a link within a record
)

var (
	placeholderPattern = text.Pattern(`\$?\{\{?[^{}]*\}\}?|<[^<>]*>|\[[^\[\]]*\]|^:\w+`)
	plainWordPattern   = text.Pattern(`^[a-zA-Z_.$][a-zA-Z_.:-]{0,39}$`)
	fieldNamePattern   = text.Pattern(`^[a-z_][a-zA-Z_.\[\]-]{0,39}\d?$`)
	capitalsPattern    = text.Pattern(`[A-Z]{4}`)

	isDocsWord = text.Set(`api apis apidocs doc docs documentation developer developers reference swagger openapi
		graphql redoc rest endpoints 개발자 문서`)
	isOtherExtension = text.Set(`.yaml .yml .js .md .txt .png .jpg .jpeg .gif`)
)

// IsDocsWord reports whether word names an API or its documentation.
func IsDocsWord(word string) bool { return isDocsWord(word) }

// NamesDocs reports whether what lies under segment is documentation.
func NamesDocs(segment string) bool {
	stem, _ := cutAnyExtension(segment)
	return isDocsWord(strings.ReplaceAll(stem, "-", "")) && !isAPIWord(stem)
}

// HasPlaceholder reports whether s has a placeholder as documentation writes
// them: {id}, :id, <int:id>, [id] or ${item.id}.
func HasPlaceholder(s string) bool { return placeholderPattern().MatchString(s) }

// Fill returns s with value in place of each such placeholder.
func Fill(s, value string) string { return placeholderPattern().ReplaceAllLiteralString(s, value) }

// IsFieldName reports whether s looks like a name in a program, and not like data.
func IsFieldName(s string) bool {
	return fieldNamePattern().MatchString(s) && !capitalsPattern().MatchString(s)
}

// Mask returns the path p with a placeholder in place of each id, and of each
// other segment that may be a record's name. What is left can be shown to
// someone who must not see the site's records.
func Mask(p string, doubt Doubt) string {
	segments := strings.Split(p, "/")
	before, masked := "", 0
	for i, segment := range segments {
		segment = withoutSession(segment)
		stem, extension := cutAnyExtension(segment)
		after := ""
		if i+1 < len(segments) {
			after = segments[i+1]
		}
		// The /posts of /posts/7 is no record's name, though a record links to it.
		isCollection := before == "" && i+1 < len(segments) && NamesMany(stem) && !mayBeValue(stem, "", Linked)
		switch {
		case segment == "":
		case HasPlaceholder(stem) && !mayBeValue(Fill(stem, "x"), "", Declared):
			segment = placeholderPattern().ReplaceAllStringFunc(stem, placeholderName) + extension
		case isProgramExtension(extension) && !mayBeValue(stem, before, Declared): // viewThread.jsp
		case doubt == Listed && isCollection:
		case doubt < Listed && isRootVersion(i-1, stem, after):
		case mayBeValue(stem, before, doubt):
			masked++
			segment = maskName(masked) + extension
		case NamesDocs(stem) && doubt < Listed:
			doubt = Declared // what lies under /docs is the site's own
		}
		segments[i], before = segment, stem
	}
	return strings.Join(segments, "/")
}

func maskName(n int) string {
	if n == 1 {
		return "{id}"
	}
	return "{id" + strconv.Itoa(n) + "}"
}

// cutAnyExtension is [CutExtension] that also knows the endings of files.
func cutAnyExtension(segment string) (stem, extension string) {
	extension = path.Ext(segment)
	if NamesFile(segment) || isOtherExtension(strings.ToLower(extension)) {
		return strings.TrimSuffix(segment, extension), extension
	}
	return CutExtension(segment)
}

// placeholderName spells :id, <int:id> and ${item.id} as a definition would.
func placeholderName(written string) string {
	name := strings.Join(text.Words(written[strings.LastIndex(written, ":")+1:]), "_")
	if !IsFieldName(name) {
		name = "id"
	}
	return "{" + name + "}"
}

// mayBeValue reports whether segment, which follows before, may be a site's value.
func mayBeValue(segment, before string, doubt Doubt) bool {
	words := len(text.Words(segment))
	switch {
	case IsRouteWord(segment), isDocsWord(segment), IsPrefix(segment, before):
		return false
	case IsID(segment), !plainWordPattern().MatchString(segment), capitalsPattern().MatchString(segment):
		return true
	case doubt == Declared:
		return false
	case doubt == Sampled:
		return words > 2 || NamesMany(before)
	case doubt == Linked:
		return words > 1 || before != "" && !IsPrefix(before, "api")
	}
	return true
}

// QueryKeys returns the keys of a query, each once. Only one that routes keeps its value.
func QueryKeys(query string) []string {
	var keys []string
	seen := map[string]bool{}
	for pair := range strings.SplitSeq(query, "&") {
		escaped, value, isPair := strings.Cut(pair, "=")
		key, _ := url.QueryUnescape(escaped)
		if !isPair || !IsFieldName(key) {
			continue
		}
		if IsRoutingKey(key) && IsRouteWord(value) {
			key += "=" + value
		}
		if !seen[key] {
			keys, seen[key] = append(keys, key), true
		}
	}
	return keys
}
