package recording

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// What a redacted path has in place of an id.
const (
	numberID = "1000"
	textID   = "id-00000"
)

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isID reports whether s names one record by its looks alone. Route words with
// a digit, such as v2, oauth2 and i18n, do not.
func isID(s string) bool {
	digits, capitals, switches := 0, 0, 0
	for i, r := range s {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsUpper(r) {
			capitals++
		}
		if i > 0 && (unicode.IsDigit(r) != unicode.IsDigit(rune(s[i-1])) || unicode.IsUpper(r) && unicode.IsLower(rune(s[i-1]))) {
			switches++
		}
	}
	word, number, dashed := strings.Cut(s, "-")
	switch {
	case isNumber(s) || strings.ContainsAny(s, "@ "):
		return true
	case dashed && isNumber(number) && word == strings.ToUpper(word), dashed && isNumber(word): // PROJ-7, 7-hello
		return true
	case strings.HasPrefix(s, "v") && len(s) <= 9 && (strings.Contains(s, "alpha") || strings.Contains(s, "beta") || strings.Trim(s, "v0123456789._") == ""):
		return false
	}
	return digits >= 4 || digits >= 2 && switches >= 3 || len(s) >= 16 && switches >= 4 && (capitals+digits)*5 >= len(s)*2
}

var extensions = strings.Fields(".json .xml .html .htm .do .php .aspx .jsp .atom .rss")

// cutExtension splits a path segment from the ending that only says its format.
func cutExtension(segment string) (stem, extension string) {
	if extension = path.Ext(segment); slices.Contains(extensions, extension) {
		return strings.TrimSuffix(segment, extension), extension
	}
	return segment, ""
}

// A route is a path with placeholders for its ids.
type route struct {
	path   string
	params []spec.Input
}

func routeOf(u *url.URL) route {
	var r route
	names, noun := draft.InputNames{}, ""
	segments := strings.Split(u.EscapedPath(), "/")
	for i, segment := range segments {
		stem, extension := cutExtension(segment)
		if !isIDAt(segments, i) {
			noun = strings.ReplaceAll(draft.Singular(draft.ID(stem)), "-", "_")
			continue
		}
		if redact.IsCredentialName(noun + "_id") { // /sessions/7
			noun = ""
		}
		in := spec.Input{Name: names.Input(strings.TrimPrefix(noun+"_id", "_")).Name}
		if isNumber(stem) && (stem[0] != '0' || stem == "0") {
			in.Type = spec.Int
		}
		r.params, segments[i] = append(r.params, in), "{"+in.Name+"}"+extension
	}
	r.path = strings.Join(segments, "/")
	return r
}

func isIDAt(segments []string, i int) bool {
	stem, _ := cutExtension(segments[i])
	stem, _ = url.PathUnescape(stem)
	atRoot := i > 0 && i < len(segments)-1 && slices.Contains([]string{"", "api", "rest", "apis"}, segments[i-1])
	isVersion := atRoot && (len(stem) == 1 || segments[i-1] != "" && len(stem) <= 10 && strings.HasPrefix(stem, "20") && strings.Contains(stem, "-"))
	return isID(stem) && !isVersion
}

var (
	routeWords = strings.Fields("me self current new all my mine list search latest recent default count index info settings profile status config")
	// A name follows these as it follows a plural.
	ownerWords = strings.Fields("user u profile tag topic wiki page post article repo project org team group channel search find lookup by-name file download attachment")
	nameKeys   = strings.Fields("id key slug code name login username handle nickname tag title q query term keyword")
)

// A namer finds the ids that look like words, by the records and the typing that they match.
type namer struct {
	values   map[string]bool            // under a naming key in some answer, or typed
	siblings map[string]map[string]bool // last segments, by their parent and their answer's keys
}

func newNamer(calls []*call) *namer {
	n := &namer{map[string]bool{}, map[string]map[string]bool{}}
	for _, c := range calls {
		c.sent(func(_, value string) { n.values[value] = true })
		jsontree.Walk(c.answer, func(key string, v jsontree.Value) {
			if s, ok := v.(jsontree.String); ok && slices.Contains(nameKeys, strings.ToLower(key)) {
				n.values[string(s)] = true
			}
		})
		if family := familyOf(c); family != "" {
			if n.siblings[family] == nil {
				n.siblings[family] = map[string]bool{}
			}
			n.siblings[family][path.Base(c.url.Path)] = true
		}
	}
	return n
}

// familyOf is equal for reads of like records at sibling paths.
func familyOf(c *call) string {
	record, ok := c.answer.(jsontree.Object)
	if !ok || !c.isGET() || draft.IsList(record) {
		return ""
	}
	return path.Dir(strings.TrimSuffix(c.url.Path, "/")) + " " + strings.Join(record.Keys(), " ")
}

// blank returns c's path with a stand-in for each id.
func (n *namer) blank(c *call) string {
	segments := strings.Split(strings.TrimSuffix(c.url.EscapedPath(), "/"), "/")
	takesName := false
	for i, segment := range segments {
		stem, extension := cutExtension(segment)
		word, _ := url.PathUnescape(stem)
		last := i == len(segments)-1
		isName := takesName && !slices.Contains(routeWords, word) &&
			(n.values[word] || word != stem || last && (len(n.siblings[familyOf(c)]) > 1 || c.format == spec.FormatFile && path.Ext(word) != ""))
		switch {
		case isIDAt(segments, i) && isNumber(word) && word[0] != '0':
			segments[i], takesName = numberID+extension, c.format == spec.FormatFile
		case isIDAt(segments, i) || isName:
			segments[i], takesName = textID+extension, isName || c.format == spec.FormatFile
		default:
			takesName = draft.Singular(word) != word || slices.Contains(ownerWords, word)
		}
	}
	if strings.HasSuffix(c.url.Path, "/") {
		segments = append(segments, "")
	}
	return strings.Join(segments, "/")
}
